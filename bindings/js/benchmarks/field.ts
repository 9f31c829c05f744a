// The field, the standard scene of heed's benchmarks. About a tenth of it is visible.
import { PerspectiveCamera } from "three";

/** The far distance, as a fraction of a square scene's side, at which a tenth of the scene is in view. */
export const FAR_PER_SIDE = 0.312;

export interface Field {
  count: number;
  far: number;
  /** x, y, z and radius, in random order. */
  spheres: Float32Array;
}

/** Repeatable numbers from 0 up to 1. */
export function createRng(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function makeField(count: number): Field {
  const side = 4 * Math.sqrt(count);
  const random = createRng(count);
  const spheres = new Float32Array(count * 4);
  for (let i = 0; i < count; i++) {
    spheres.set([(random() - 0.5) * side, (random() - 0.5) * 20, (random() - 0.5) * side, 0.5 + random() * 1.5], i * 4);
  }
  return { count, far: FAR_PER_SIDE * side, spheres };
}

export function makeCamera(field: Field): PerspectiveCamera {
  return new PerspectiveCamera(60, 16 / 9, 0.1, field.far);
}

export function setCameraPose(camera: PerspectiveCamera, frame: number): void {
  camera.position.x = 0.025 * frame;
  camera.rotation.y = (frame * 0.25 * Math.PI) / 180;
  camera.updateMatrixWorld();
}
