// Plain values. three.js's Vector3, Sphere and Box3 fit them as they are.
import { at, sizeOf } from "./wasm/abi.js";
import { getF32, getMemoryViews } from "./wasm/memory.js";
import { allocateScratch } from "./wasm/scratch.js";

/** A point or a direction. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** In arrays, a sphere is 4 numbers: x, y, z and radius. */
export interface Sphere {
  center: Vec3;
  radius: number;
}

/** Aligned with the axes. In arrays, a box is 6 numbers: min, then max. */
export interface Box {
  min: Vec3;
  max: Vec3;
}

/** Either kind of bounds. */
export type Bounds = Sphere | Box;

/** 16 numbers with the translation at 12..14, as in three.js's `elements` and glMatrix. */
export type Mat4 = ArrayLike<number>;

/** @internal */
export function setVec3(address: number, vector: Vec3): void {
  const floats = getMemoryViews().f32;
  floats[(address + at.vec3.x) >> 2] = vector.x;
  floats[(address + at.vec3.y) >> 2] = vector.y;
  floats[(address + at.vec3.z) >> 2] = vector.z;
}

/** @internal */
export function getVec3(address: number): Vec3 {
  return { x: getF32(address + at.vec3.x), y: getF32(address + at.vec3.y), z: getF32(address + at.vec3.z) };
}

/** @internal */
export function getSphere(address: number): Sphere {
  return { center: getVec3(address + at.sphere.center), radius: getF32(address + at.sphere.radius) };
}

/** @internal */
export function getBox(address: number): Box {
  return { min: getVec3(address + at.box.min), max: getVec3(address + at.box.max) };
}

/** @internal */
export function isSphere(shape: Bounds | Vec3): shape is Sphere {
  return "radius" in shape;
}

/** @internal */
export function marshalVec3(vector: Vec3): number {
  const address = allocateScratch(sizeOf.vec3);
  setVec3(address, vector);
  return address;
}

/** @internal */
export function marshalBounds(bounds: Bounds): number {
  const address = allocateScratch(sizeOf.box);
  if (isSphere(bounds)) {
    setVec3(address + at.sphere.center, bounds.center);
    getMemoryViews().f32[(address + at.sphere.radius) >> 2] = bounds.radius;
  } else {
    setVec3(address + at.box.min, bounds.min);
    setVec3(address + at.box.max, bounds.max);
  }
  return address;
}
