// Reads and writes WebAssembly memory by byte address. Growth detaches typed arrays, so each access checks for it.
import { wasm } from "./instance.js";

function createViews(buffer: ArrayBuffer) {
  return {
    buffer,
    u8: new Uint8Array(buffer),
    u16: new Uint16Array(buffer),
    i32: new Int32Array(buffer),
    u32: new Uint32Array(buffer),
    f32: new Float32Array(buffer),
  };
}

let views = createViews(new ArrayBuffer(0));
const detachedBuffers = new WeakSet<ArrayBufferLike>();

/** Typed arrays over all of the memory, good until the next allocation. */
export function getMemoryViews(): typeof views {
  if (views.u8.length === 0) {
    detachedBuffers.add(views.buffer);
    views = createViews(wasm.memory.buffer);
  }
  return views;
}

/** Whether `array` lay in the memory before that grew. */
export function isDetached(array: ArrayLike<number>): boolean {
  getMemoryViews();
  return array.length === 0 && ArrayBuffer.isView(array) && detachedBuffers.has(array.buffer);
}

export const getU8 = (address: number): number => getMemoryViews().u8[address];
export const getU16 = (address: number): number => getMemoryViews().u16[address >> 1];
export const getI32 = (address: number): number => getMemoryViews().i32[address >> 2];
export const getU32 = (address: number): number => getMemoryViews().u32[address >> 2];
export const getF32 = (address: number): number => getMemoryViews().f32[address >> 2];

export function getU64(address: number): number {
  const high = getU32(address + 4);
  return high === 0 ? getU32(address) : high * 2 ** 32 + getU32(address);
}

export function setU32(address: number, value: number): void {
  getMemoryViews().u32[address >> 2] = value;
}

export function setF32(address: number, value: number): void {
  getMemoryViews().f32[address >> 2] = value;
}

/** Saturates, so that Infinity is the greatest value. */
export function setU64(address: number, value: number): void {
  setU32(address, value >= 2 ** 64 ? -1 : value);
  setU32(address + 4, value >= 2 ** 64 ? -1 : value / 2 ** 32);
}

/** Reads up to the first zero. */
export function getString(address: number): string {
  const bytes = getMemoryViews().u8;
  return new TextDecoder().decode(bytes.subarray(address, bytes.indexOf(0, address)));
}

/** Reads the named 32-bit fields of a struct. */
export function getFields<Name extends string>(
  address: number,
  offsets: Record<NoInfer<Name>, number>,
  names: Name[],
): Record<Name, number> {
  return Object.fromEntries(names.map((name) => [name, getU32(address + offsets[name])])) as Record<Name, number>;
}
