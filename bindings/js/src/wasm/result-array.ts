import { wasm } from "./instance.js";
import { getMemoryViews } from "./memory.js";
import { allocate } from "./scratch.js";

/** Memory that C writes results to, and that outlasts the call. */
export class ResultArray {
  address = 0;
  #bytes = 0;
  #u8 = new Uint8Array(0);
  #u32 = new Uint32Array(0);

  /** Returns the address of at least `bytes` bytes. Growing keeps the contents, since the call may yet be rejected. */
  reserve(bytes: number): number {
    if (bytes > this.#bytes || this.address === 0) {
      const size = Math.max(bytes, this.#bytes * 2, 16);
      const address = allocate(size);
      getMemoryViews().u8.copyWithin(address, this.address, this.address + this.#bytes);
      this.release();
      this.address = address;
      this.#bytes = size;
    }
    return this.address;
  }

  get u8(): Uint8Array {
    if (this.#u8.length !== this.#bytes) {
      this.#u8 = new Uint8Array(getMemoryViews().buffer, this.address, this.#bytes);
    }
    return this.#u8;
  }

  get u32(): Uint32Array {
    if (this.#u32.length !== this.#bytes >> 2) {
      this.#u32 = new Uint32Array(getMemoryViews().buffer, this.address, this.#bytes >> 2);
    }
    return this.#u32;
  }

  release(): void {
    wasm.heed_js_release(this.address);
    this.address = 0;
    this.#bytes = 0;
  }
}
