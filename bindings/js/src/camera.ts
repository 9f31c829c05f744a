import { setVec3, type Mat4, type Vec3 } from "./shapes.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { MATRIX_FLOATS, marshalFloats } from "./wasm/arrays.js";
import { wasm } from "./wasm/instance.js";
import { getMemoryViews } from "./wasm/memory.js";
import { getOptionValue } from "./wasm/numbers.js";
import { allocateScratch } from "./wasm/scratch.js";

/** What a projection maps near and far to: -1 and 1 in WebGL, 0 and 1 in WebGPU, or 1 and 0 when reversed. */
export type Depth = "minusOneToOne" | "zeroToOne" | "reversed";

/** Any projection: infinite, oblique, orthographic, off-centre, left-handed or Y-flipped. */
export interface MatrixCamera {
  viewProjection: Mat4;
  depth: Depth;
}

/** A perspective camera without a matrix, which keeps a distant far plane precise. See `lookAt`. */
export interface Lens {
  position: Vec3;
  /** The three axes are perpendicular, and of any length but zero. */
  right: Vec3;
  up: Vec3;
  forward: Vec3;
  /** Signed tangents of the angles from `forward` to each side. A centred lens has `tanLeft = -tanRight`. */
  tanLeft: number;
  tanRight: number;
  tanBottom: number;
  tanTop: number;
  /** Along `forward`. `far` may be Infinity. */
  near: number;
  far: number;
}

/** Either kind of camera. */
export type Camera = MatrixCamera | Lens;

const depths = {
  minusOneToOne: C.DEPTH_MINUS_ONE_TO_ONE,
  zeroToOne: C.DEPTH_ZERO_TO_ONE,
  reversed: C.DEPTH_REVERSED,
};

function marshalLens(lens: Lens): number {
  const address = allocateScratch(sizeOf.lens);
  setVec3(address + at.lens.position, lens.position);
  setVec3(address + at.lens.right, lens.right);
  setVec3(address + at.lens.up, lens.up);
  setVec3(address + at.lens.forward, lens.forward);
  const floats = getMemoryViews().f32;
  floats[(address + at.lens.tanLeft) >> 2] = lens.tanLeft;
  floats[(address + at.lens.tanRight) >> 2] = lens.tanRight;
  floats[(address + at.lens.tanBottom) >> 2] = lens.tanBottom;
  floats[(address + at.lens.tanTop) >> 2] = lens.tanTop;
  floats[(address + at.lens.nearDistance) >> 2] = lens.near;
  floats[(address + at.lens.farDistance) >> 2] = lens.far;
  return address;
}

/** @internal */
export function isLens(camera: Camera): camera is Lens {
  return "forward" in camera;
}

/** @internal */
export function setCamera(address: number, camera: Camera): void {
  if (isLens(camera)) {
    wasm.heed_lens_camera(address, marshalLens(camera));
  } else {
    wasm.heed_matrix_camera(
      address,
      marshalFloats(camera.viewProjection, MATRIX_FLOATS),
      getOptionValue(depths, camera.depth, "depth"),
    );
  }
}

/** @internal */
export function marshalCamera(camera: Camera): number {
  const address = allocateScratch(sizeOf.camera);
  setCamera(address, camera);
  return address;
}
