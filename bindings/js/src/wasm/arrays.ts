// Brings the caller's arrays into WebAssembly memory, and results back out.
import { FloatBuffer, type Floats } from "../float-buffer.js";
import { getMemoryViews, isDetached, setU32, setU64 } from "./memory.js";
import { requireUint16, requireUint32, requireSafeUint } from "./numbers.js";
import { allocateScratch } from "./scratch.js";

export const SPHERE_FLOATS = 4;
export const BOX_FLOATS = 6;
export const MATRIX_FLOATS = 16;

/** An array that takes results. */
export type Output = Record<number, number> & { readonly length: number };

export function requireLength(array: Floats, length: number): void {
  if (!(array instanceof FloatBuffer) && isDetached(array)) {
    throw new Error("heed: this array was detached when memory grew. Pass its FloatBuffer, or get the array anew");
  }
  if (!(array.length >= length)) {
    throw new RangeError(`heed: array length: expected >= ${String(length)}, got ${String(array.length)}`);
  }
}

/** How many items of `width` numbers to read: `count`, or else all that `array` holds. */
export function countItems(array: Floats, width: number, count?: number): number {
  const items = count === undefined ? Math.ceil(array.length / width) : requireUint32(count, "count");
  requireLength(array, items * width);
  return items;
}

/** Where `floats` already lie in the memory, or 0. Unlike the array, the address survives growth. */
export function getZeroCopyAddress(floats: Floats | undefined): number {
  if (floats instanceof FloatBuffer) {
    return floats.getAddress();
  }
  return floats instanceof Float32Array && floats.buffer === getMemoryViews().buffer ? floats.byteOffset : 0;
}

function copyInto(
  target: Float32Array | Uint32Array | Uint16Array,
  start: number,
  source: ArrayLike<number>,
  length: number,
): void {
  if (source.length === length) {
    target.set(source, start);
  } else {
    for (let i = 0; i < length; i++) {
      target[start + i] = source[i];
    }
  }
}

/** The address of the first `length` numbers as floats. */
export function marshalFloats(floats: Floats, length: number): number {
  requireLength(floats, length);
  let address = getZeroCopyAddress(floats);
  if (address === 0) {
    address = allocateScratch(length * 4);
    copyInto(getMemoryViews().f32, address >> 2, floats as ArrayLike<number>, length);
  }
  return address;
}

/** The same as 32-bit integers. */
export function marshalIntegers(integers: ArrayLike<number>, length: number): number {
  requireLength(integers, length);
  if (integers instanceof Uint32Array && integers.buffer === getMemoryViews().buffer) {
    return integers.byteOffset;
  }
  const address = allocateScratch(length * 4);
  copyInto(getMemoryViews().u32, address >> 2, integers, length);
  return address;
}

export function marshalInteger(value: number): number {
  const address = allocateScratch(4);
  setU32(address, value);
  return address;
}

/** One value for all, which C reads with a stride of 0, or the first `count` of an array, as 16-bit integers. */
export function marshalTableIndices(indices: number | ArrayLike<number>, count: number): number {
  if (typeof indices === "number") {
    return marshalInteger(requireUint16(indices, "tableIndices"));
  }
  requireLength(indices, count);
  if (!(indices instanceof Uint16Array)) {
    for (let i = 0; i < count; i++) {
      requireUint16(indices[i], "tableIndices", i);
    }
  }
  const address = allocateScratch(count * 2);
  copyInto(getMemoryViews().u16, address >> 1, indices, count);
  return address;
}

/** One value, or the first `count` of an array, as 64-bit integers. */
export function marshalUserData(userData: number | ArrayLike<number>, count: number): number {
  if (typeof userData !== "number") {
    requireLength(userData, count);
  }
  const address = allocateScratch(count * 8);
  for (let i = 0; i < count; i++) {
    const value =
      typeof userData === "number"
        ? requireSafeUint(userData, "userData")
        : requireSafeUint(userData[i], "userData", i);
    setU64(address + i * 8, value);
  }
  return address;
}

export function copyBytesOut<Out extends Output>(address: number, count: number, out: Out): Out {
  requireLength(out, count);
  const bytes = getMemoryViews().u8;
  for (let i = 0; i < count; i++) {
    (out as Output)[i] = bytes[address + i];
  }
  return out;
}

export function copyFloatsOut<Out extends Output>(address: number, count: number, out: Out): Out {
  requireLength(out, count);
  const floats = getMemoryViews().f32;
  for (let i = 0; i < count; i++) {
    (out as Output)[i] = floats[(address >> 2) + i];
  }
  return out;
}
