import { Resource } from "./resource.js";
import { wasm } from "./wasm/instance.js";
import { getMemoryViews } from "./wasm/memory.js";
import { requireUint32 } from "./wasm/numbers.js";
import { allocate, beginCall } from "./wasm/scratch.js";

/** Packed numbers. A `FloatBuffer` is read in place, and anything else is copied for the call. */
export type Floats = FloatBuffer | ArrayLike<number>;

/** Floats inside WebAssembly memory, which heed reads without a copy. They start as zeros. */
export class FloatBuffer extends Resource {
  /** The number of floats. */
  readonly length: number;
  #array: Float32Array;

  constructor(length: number) {
    beginCall();
    super(allocate(Math.max(requireUint32(length, "length"), 1) * 4));
    this.length = length;
    this.#array = new Float32Array(getMemoryViews().buffer, this.getAddress(), length).fill(0);
  }

  /** The floats. Get it anew after any call to heed: a call that grows the memory detaches the old array. */
  get array(): Float32Array {
    const address = this.getAddress();
    if (this.#array.length !== this.length) {
      this.#array = new Float32Array(getMemoryViews().buffer, address, this.length);
    }
    return this.#array;
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_js_release(address);
  }
}
