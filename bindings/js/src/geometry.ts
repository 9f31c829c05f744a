// Pure functions on cameras and bounds. Bounds that they return enclose their input after rounding.
import { marshalCamera, type Camera, type Lens } from "./camera.js";
import { HeedError } from "./error.js";
import type { Floats } from "./float-buffer.js";
import { findInvalidPoint } from "./invalid-elements.js";
import { getBox, getSphere, getVec3, isSphere, marshalBounds, marshalVec3 } from "./shapes.js";
import type { Bounds, Box, Mat4, Sphere, Vec3 } from "./shapes.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { copyFloatsOut, countItems, MATRIX_FLOATS, marshalFloats } from "./wasm/arrays.js";
import { wasm } from "./wasm/instance.js";
import { getF32, getU32 } from "./wasm/memory.js";
import { beginCall, allocateScratch } from "./wasm/scratch.js";

/** A centred perspective camera in a right-handed world. */
export interface LookAt {
  position: Vec3;
  target: Vec3;
  /** The default is +Y. */
  up?: Vec3;
  /** The whole vertical angle, in radians. */
  fovY: number;
  /** Width over height. */
  aspect: number;
  near: number;
  /** It may be Infinity. */
  far: number;
}

/** How one shape lies within another. Touching counts as intersecting. */
export type Containment = "disjoint" | "contains" | "intersects";

const Y_UP = { x: 0, y: 1, z: 0 };
const CORNERS = 8;
const containments: Record<number, Containment> = {
  [C.DISJOINT]: "disjoint",
  [C.CONTAINS]: "contains",
  [C.INTERSECTS]: "intersects",
};

/** The lens that looks from `position` at `target`. */
export function lookAt({ position, target, up = Y_UP, fovY, aspect, near, far }: LookAt): Lens {
  beginCall();
  const lens = allocateScratch(sizeOf.lens);
  const result = wasm.heed_lens_look_at(
    marshalVec3(position),
    marshalVec3(target),
    marshalVec3(up),
    fovY,
    aspect,
    near,
    far,
    lens,
  );
  if (result !== C.OK) throw new HeedError(result, { position, target, up, fovY, aspect, near, far });
  return {
    position: getVec3(lens + at.lens.position),
    right: getVec3(lens + at.lens.right),
    up: getVec3(lens + at.lens.up),
    forward: getVec3(lens + at.lens.forward),
    tanLeft: getF32(lens + at.lens.tanLeft),
    tanRight: getF32(lens + at.lens.tanRight),
    tanBottom: getF32(lens + at.lens.tanBottom),
    tanTop: getF32(lens + at.lens.tanTop),
    near: getF32(lens + at.lens.nearDistance),
    far: getF32(lens + at.lens.farDistance),
  };
}

/** @internal */
export function marshalFrustum(camera: Camera): number {
  const frustum = allocateScratch(sizeOf.frustum);
  const result = wasm.heed_frustum_from_camera(marshalCamera(camera), frustum);
  if (result !== C.OK) throw new HeedError(result, { camera });
  return frustum;
}

/** The near, far, left, right, top and bottom planes, each as an outward unit normal and an offset. */
export function frustumPlanes(camera: Camera, out: Float32Array = new Float32Array(sizeOf.frustum / 4)): Float32Array {
  beginCall();
  return copyFloatsOut(marshalFrustum(camera), sizeOf.frustum / 4, out);
}

/** Near top-left, top-right, bottom-right and bottom-left, then the same far. It rejects an unbounded frustum. */
export function frustumCorners(camera: Camera): Vec3[] {
  beginCall();
  const corners = allocateScratch(CORNERS * sizeOf.vec3);
  const result = wasm.heed_frustum_get_corners(marshalFrustum(camera), corners);
  if (result !== C.OK) throw new HeedError(result, { camera });
  return Array.from({ length: CORNERS }, (_, i) => getVec3(corners + i * sizeOf.vec3));
}

/**
 * A view's `planes` for everything whose shadow can fall where `camera` sees, with light that travels along
 * `lightDirection`. It resizes, fills and returns `out`.
 */
export function shadowCasterPlanes(camera: Camera, lightDirection: Vec3, out: number[] = []): number[] {
  beginCall();
  const planes = allocateScratch(C.MAX_PLANES * sizeOf.plane);
  const count = allocateScratch(4);
  const result = wasm.heed_shadow_caster_planes(marshalCamera(camera), marshalVec3(lightDirection), planes, count);
  if (result !== C.OK) throw new HeedError(result, { camera, lightDirection });
  out.length = (getU32(count) * sizeOf.plane) / 4;
  return copyFloatsOut(planes, out.length, out);
}

/** How `inner` lies in a camera's frustum. A shape just off an edge or a corner may count as intersecting. */
export function frustumContains(camera: Camera, inner: Bounds | Vec3): Containment {
  beginCall();
  const frustum = marshalFrustum(camera);
  if ("x" in inner) {
    return containments[wasm.heed_frustum_contains_point(frustum, marshalVec3(inner))];
  }
  const test = isSphere(inner) ? "heed_frustum_contains_sphere" : "heed_frustum_contains_box";
  return containments[wasm[test](frustum, marshalBounds(inner))];
}

/** Whether a camera's frustum shares a point with bounds or another's frustum. It is exact at edges and corners. */
export function frustumTouches(camera: Camera, other: Bounds | Camera): boolean {
  beginCall();
  const frustum = marshalFrustum(camera);
  if ("radius" in other || "min" in other) {
    const test = isSphere(other) ? "heed_frustum_touches_sphere" : "heed_frustum_touches_box";
    return wasm[test](frustum, marshalBounds(other)) !== 0;
  }
  return wasm.heed_frustum_touches_frustum(frustum, marshalFrustum(other)) !== 0;
}

/** How `inner` lies in `outer`. */
export function boundsContain(outer: Bounds, inner: Bounds | Vec3): Containment {
  beginCall();
  const address = marshalBounds(outer);
  if ("x" in inner) {
    const test = isSphere(outer) ? "heed_sphere_contains_point" : "heed_box_contains_point";
    return containments[wasm[test](address, marshalVec3(inner))];
  }
  const sphereTest = isSphere(outer) ? "heed_sphere_contains_sphere" : "heed_box_contains_sphere";
  const boxTest = isSphere(outer) ? "heed_sphere_contains_box" : "heed_box_contains_box";
  return containments[wasm[isSphere(inner) ? sphereTest : boxTest](address, marshalBounds(inner))];
}

function fitPoints(points: Floats, fit: "heed_box_from_points" | "heed_sphere_from_points"): number {
  beginCall();
  const count = countItems(points, 3);
  const address = marshalFloats(points, count * 3);
  const bounds = allocateScratch(sizeOf.box);
  const result = wasm[fit](address, count, sizeOf.vec3, bounds);
  if (result !== C.OK) throw new HeedError(result, {}, findInvalidPoint(result, "points", address, count));
  return bounds;
}

/** The box around points of 3 numbers each. */
export function boxFromPoints(points: Floats): Box {
  return getBox(fitPoints(points, "heed_box_from_points"));
}

/** A sphere around points of 3 numbers each, close to the smallest. */
export function sphereFromPoints(points: Floats): Sphere {
  return getSphere(fitPoints(points, "heed_sphere_from_points"));
}

/** The bounds of a box under an affine transform. */
export function transformBox(box: Box, transform: Mat4): Box {
  beginCall();
  const matrix = marshalFloats(transform, MATRIX_FLOATS);
  const result = allocateScratch(sizeOf.box);
  wasm.heed_box_transform(result, marshalBounds(box), matrix);
  return getBox(result);
}

/** The bounds of a sphere under an affine transform. It is safe under mirroring and shear. */
export function transformSphere(sphere: Sphere, transform: Mat4): Sphere {
  beginCall();
  const matrix = marshalFloats(transform, MATRIX_FLOATS);
  const result = allocateScratch(sizeOf.sphere);
  wasm.heed_sphere_transform(result, marshalBounds(sphere), matrix);
  return getSphere(result);
}
