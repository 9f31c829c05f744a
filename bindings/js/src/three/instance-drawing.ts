// What an InstanceSet and `attach` both know about drawing a subset of instances.
import { REVISION, type InstancedBufferAttribute } from "three";

/** Before r180, WebGPURenderer builds a shader for the `count` that it first meets, and draws no more than that. */
export const HAS_FIXED_WEBGPU_COUNT = parseInt(REVISION) < 180;

/** The render and shadow callbacks that heed installs. They change only the object that is being drawn. */
export const internalCallbacks = new WeakSet();

/** Uploads the first `count` items. `range` is reused from call to call. */
export function requestUpload(
  attribute: InstancedBufferAttribute,
  range: { start: number; count: number },
  count: number,
): void {
  range.count = count * attribute.itemSize;
  attribute.updateRanges[0] = range;
  attribute.needsUpdate = true;
}
