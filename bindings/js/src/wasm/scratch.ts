// Memory for one call's arguments and results. It is reused, so that a steady frame allocates nothing.
import { HeedError } from "../error.js";
import { C } from "./abi.js";
import { isLoaded, wasm } from "./instance.js";
import { setU32 } from "./memory.js";
import { setMs } from "./numbers.js";

const ALIGNMENT = 16;
const FIRST_BLOCK_BYTES = 1 << 14;
const MAX_BYTES = 2 ** 31 - 1;

const block = { address: 0, size: 0, used: 0 };
/** Blocks that the current call replaced with larger ones, and may still point into. */
const retiredBlocks: number[] = [];

export function allocate(bytes: number): number {
  const address = bytes <= MAX_BYTES ? wasm.heed_js_allocate(bytes) : 0;
  if (address === 0) {
    throw new HeedError(C.ERROR_OUT_OF_MEMORY, { bytes });
  }
  return address;
}

/** Every public call starts with this, which ends the last call's use of scratch memory. */
export function beginCall(): void {
  if (!isLoaded) {
    throw new Error("heed: await init() before any other call");
  }
  for (let address = retiredBlocks.pop(); address !== undefined; address = retiredBlocks.pop()) {
    wasm.heed_js_release(address);
  }
  block.used = 0;
}

/** Uninitialised memory that lasts until the next call begins. */
export function allocateScratch(bytes: number): number {
  const padded = Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
  if (block.used + padded >= block.size) {
    const size = block.size + padded + FIRST_BLOCK_BYTES;
    const address = allocate(size);
    retiredBlocks.push(block.address);
    Object.assign(block, { address, size, used: 0 });
  }
  block.used += padded;
  return block.address + block.used - padded;
}

/** A struct for C to fill, with its leading `size` set. */
export function allocateSizedScratch(bytes: number): number {
  const address = allocateScratch(bytes);
  setU32(address, bytes);
  return address;
}

export function marshalMs(milliseconds: number, name: string): number {
  const address = allocateScratch(8);
  setMs(address, milliseconds, name);
  return address;
}
