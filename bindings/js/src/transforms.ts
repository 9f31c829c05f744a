// Turns many local bounds into world bounds, ready for a world's bulk adds and moves.
import { check } from "./error.js";
import type { FloatBuffer, Floats } from "./float-buffer.js";
import { sizeOf } from "./wasm/abi.js";
import { BOX_FLOATS, countItems, getZeroCopyAddress, marshalFloats, MATRIX_FLOATS } from "./wasm/arrays.js";
import { requireLength, SPHERE_FLOATS } from "./wasm/arrays.js";
import { wasm } from "./wasm/instance.js";
import { beginCall } from "./wasm/scratch.js";

function transformBounds(
  width: number,
  bounds: Floats,
  transforms: Floats,
  results: FloatBuffer,
  count?: number,
): void {
  beginCall();
  const itemCount = countItems(transforms, MATRIX_FLOATS, count);
  const isShared = bounds.length === width;
  if (results === bounds || results === transforms || !("getAddress" in results)) {
    throw new TypeError("heed: results: expected a FloatBuffer that is not also an input");
  }
  requireLength(results, itemCount * width);
  // Copying one array may grow the memory, and so detach another that already lies there.
  let transformAddress = getZeroCopyAddress(transforms);
  const boundsAddress = marshalFloats(bounds, isShared ? width : itemCount * width);
  transformAddress ||= marshalFloats(transforms, itemCount * MATRIX_FLOATS);
  const transform = width === BOX_FLOATS ? "heed_transform_boxes" : "heed_transform_spheres";
  const stride = isShared ? 0 : 4 * width;
  check(wasm[transform](boundsAddress, itemCount, stride, transformAddress, sizeOf.mat4, results.getAddress()));
}

/** Writes each sphere's bounds under its affine transform to `results`. A single sphere serves for all. */
export function transformSpheres(spheres: Floats, transforms: Floats, results: FloatBuffer, count?: number): void {
  transformBounds(SPHERE_FLOATS, spheres, transforms, results, count);
}

/** Writes each box's bounds under its affine transform to `results`. A single box serves for all. */
export function transformBoxes(boxes: Floats, transforms: Floats, results: FloatBuffer, count?: number): void {
  transformBounds(BOX_FLOATS, boxes, transforms, results, count);
}
