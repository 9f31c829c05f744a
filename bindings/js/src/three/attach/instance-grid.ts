import type { Box3 } from "three";
import { HeedError } from "../../error.js";
import type { FloatBuffer } from "../../float-buffer.js";
import { Resource } from "../../resource.js";
import { marshalView } from "../../view.js";
import { C } from "../../wasm/abi.js";
import { BOX_FLOATS, marshalFloats } from "../../wasm/arrays.js";
import { wasm } from "../../wasm/instance.js";
import { getMemoryViews } from "../../wasm/memory.js";

/** The boxes of one mesh's instances, indexed for culling. */
export class InstanceGrid extends Resource {
  readonly capacity: number;

  constructor(capacity: number) {
    const address = wasm.heed_js_instance_grid_create(capacity);
    if (address === 0) throw new HeedError(C.ERROR_OUT_OF_MEMORY, { capacity });
    super(address);
    this.capacity = capacity;
  }

  /** Replaces the contents with `box` under each of the first `count` transforms. */
  build(box: Box3, transforms: FloatBuffer, count: number): void {
    const grid = this.beginCall();
    const boxAddress = marshalFloats([...box.min, ...box.max], BOX_FLOATS);
    wasm.heed_js_instance_grid_build(grid, boxAddress, transforms.getAddress(), count);
  }

  /** The instances below `count` that touch any of the volumes, in ascending order, until the next call to heed. */
  cull(volumes: readonly number[][], count: number): Uint32Array {
    const grid = this.beginCall();
    for (const planes of volumes) {
      const result = wasm.heed_js_instance_grid_mark(grid, marshalView({ planes }));
      if (result !== C.OK) throw new HeedError(result, { view: { planes } });
    }
    const visibleCount = wasm.heed_js_instance_grid_collect(grid, count);
    const start = wasm.heed_js_instance_grid_get_indices(grid) >> 2;
    return getMemoryViews().u32.subarray(start, start + visibleCount);
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_js_release(address);
  }
}
