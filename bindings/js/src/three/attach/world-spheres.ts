import type { Matrix4, Sphere } from "three";
import { FloatBuffer } from "../../float-buffer.js";
import { SPHERE_FLOATS } from "../../wasm/arrays.js";

/** Beyond any view. Were a view to keep it, that would only cost time. */
const OUT_OF_VIEW_COORDINATE = 1e15;
/** Covers the rounding of three.js's doubles to floats. */
const ROUNDING = 2 ** -22;

/** For each slot, the sphere that three.js would test against a frustum. */
export class WorldSpheres {
  /** For a `Culler`. */
  buffer = new FloatBuffer(0);
  #floats = this.buffer.array;
  /** What each sphere was made from, since a game may edit a bounding sphere in place. */
  #locals = new Float64Array(0);

  reserve(capacity: number): void {
    const buffer = new FloatBuffer(capacity * SPHERE_FLOATS);
    const locals = new Float64Array(capacity * SPHERE_FLOATS);
    buffer.array.set(this.buffer.array);
    locals.set(this.#locals);
    this.buffer.dispose();
    this.buffer = buffer;
    this.#locals = locals;
    this.refreshArray();
  }

  /** Call it before writing, if anything else may have called heed and so grown its memory. */
  refreshArray(): void {
    this.#floats = this.buffer.array;
  }

  /** Every view keeps a sphere that it cannot test. */
  setAlwaysVisible(slot: number): void {
    this.#floats[slot * SPHERE_FLOATS + 3] = NaN;
    this.#locals[slot * SPHERE_FLOATS + 3] = NaN;
  }

  setNeverVisible(slot: number): void {
    const offset = slot * SPHERE_FLOATS;
    this.#floats[offset] = this.#floats[offset + 1] = this.#floats[offset + 2] = OUT_OF_VIEW_COORDINATE;
    this.#floats[offset + 3] = 0;
    this.#locals[offset + 3] = NaN;
  }

  isComputedFrom(slot: number, { center, radius }: Sphere): boolean {
    const locals = this.#locals;
    const offset = slot * SPHERE_FLOATS;
    return (
      locals[offset] === center.x &&
      locals[offset + 1] === center.y &&
      locals[offset + 2] === center.z &&
      locals[offset + 3] === radius
    );
  }

  set(slot: number, { center: { x, y, z }, radius }: Sphere, { elements: m }: Matrix4): void {
    const locals = this.#locals;
    const floats = this.#floats;
    const offset = slot * SPHERE_FLOATS;
    locals[offset] = x;
    locals[offset + 1] = y;
    locals[offset + 2] = z;
    locals[offset + 3] = radius;

    const w = 1 / (m[3] * x + m[7] * y + m[11] * z + m[15]);
    const worldX = (floats[offset] = (m[0] * x + m[4] * y + m[8] * z + m[12]) * w);
    const worldY = (floats[offset + 1] = (m[1] * x + m[5] * y + m[9] * z + m[13]) * w);
    const worldZ = (floats[offset + 2] = (m[2] * x + m[6] * y + m[10] * z + m[14]) * w);
    const squaredScale = Math.max(
      m[0] * m[0] + m[1] * m[1] + m[2] * m[2],
      m[4] * m[4] + m[5] * m[5] + m[6] * m[6],
      m[8] * m[8] + m[9] * m[9] + m[10] * m[10],
    );
    const worldRadius = Math.abs(radius) * Math.sqrt(squaredScale);
    floats[offset + 3] =
      worldRadius + ROUNDING * (worldRadius + Math.abs(worldX) + Math.abs(worldY) + Math.abs(worldZ));
  }

  dispose(): void {
    this.buffer.dispose();
  }
}
