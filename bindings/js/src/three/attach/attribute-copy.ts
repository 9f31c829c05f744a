import { DynamicDrawUsage, type InstancedBufferAttribute } from "three";
import { FloatBuffer } from "../../float-buffer.js";
import { marshalIntegers } from "../../wasm/arrays.js";
import { wasm } from "../../wasm/instance.js";
import { getMemoryViews } from "../../wasm/memory.js";
import { allocateScratch, beginCall } from "../../wasm/scratch.js";
import type { Pass } from "./pass.js";

/** A renderer clears the ranges when it uploads them. It does not upload a replaced attribute, so they would pile up. */
function mergeUpdateRanges({ updateRanges }: InstancedBufferAttribute): void {
  if (updateRanges.length > 1) {
    const start = updateRanges.reduce((min, range) => Math.min(min, range.start), Infinity);
    const end = updateRanges.reduce((max, range) => Math.max(max, range.start + range.count), 0);
    updateRanges.splice(0, Infinity, { start, count: end - start });
  }
}

/** It changes whenever the renderer would upload the attribute. WebGPURenderer uploads a dynamic one in every render. */
export function getUploadVersion(attribute: InstancedBufferAttribute, { renderer, renderIndex }: Pass): number {
  return attribute.usage === DynamicDrawUsage && "isWebGPURenderer" in renderer ? -renderIndex : attribute.version;
}

/** An instance attribute in WebAssembly memory. As the GPU's copy does, it changes only when the game asks for an upload. */
export class AttributeCopy {
  floats = new FloatBuffer(0);
  #attribute: InstancedBufferAttribute | null = null;
  #version = 0;

  /** Returns whether the copy has changed. */
  sync(attribute: InstancedBufferAttribute | null, pass: Pass): boolean {
    const version = attribute ? getUploadVersion(attribute, pass) : 0;
    if (attribute === this.#attribute && version === this.#version) {
      return false;
    }
    this.#attribute = attribute;
    this.#version = version;
    if (attribute) {
      if (this.floats.length !== attribute.array.length) {
        this.floats.dispose();
        this.floats = new FloatBuffer(attribute.array.length);
      }
      this.floats.array.set(attribute.array);
      mergeUpdateRanges(attribute);
    }
    return true;
  }

  /** Packs the items at `indices` into the start of `target`. */
  gather(indices: Uint32Array, target: InstancedBufferAttribute): void {
    const floatCount = indices.length * target.itemSize;
    const count = indices.length;
    beginCall();
    const indexAddress = marshalIntegers(indices, count);
    const results = allocateScratch(4 * floatCount);
    wasm.heed_js_gather(this.floats.getAddress(), target.itemSize, indexAddress, count, results);
    target.array.set(getMemoryViews().f32.subarray(results >> 2, (results >> 2) + floatCount));
  }

  dispose(): void {
    this.floats.dispose();
  }
}
