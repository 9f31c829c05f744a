// Checks what C's types would have ruled out, and converts units.
import { C } from "./abi.js";
import { HeedError } from "../error.js";
import { getU64, setU64 } from "./memory.js";

const NS_PER_MS = 1e6;

/** With an `index`, `value` is that element of the array `name`. */
function throwRangeError(name: string, value: number, expected: string, index?: number): never {
  const path = index === undefined ? name : `${name}[${String(index)}]`;
  throw Object.assign(new RangeError(`heed: ${path}: expected ${expected}, got ${String(value)}`), { index });
}

export function requireUint16(value: number, name: string, index?: number): number {
  return (value & 0xffff) === value ? value : throwRangeError(name, value, "an unsigned 16-bit integer", index);
}

export function requireUint32(value: number, name: string, index?: number): number {
  return value >>> 0 === value ? value : throwRangeError(name, value, "an unsigned 32-bit integer", index);
}

export function requireInt32(value: number, name: string, index?: number): number {
  return (value | 0) === value ? value : throwRangeError(name, value, "a 32-bit integer", index);
}

export function requireSafeUint(value: number, name: string, index?: number): number {
  return Number.isSafeInteger(value) && value >= 0
    ? value
    : throwRangeError(name, value, "a safe integer of 0 or more", index);
}

/** The C value of the option `name`, which was given for `field`. */
export function getOptionValue<Name extends string>(values: Record<Name, number>, name: Name, field: string): number {
  const value: unknown = values[name];
  if (typeof value !== "number") {
    throw new HeedError(C.ERROR_UNKNOWN_OPTION, { [field]: name });
  }
  return value;
}

/** Stores milliseconds as nanoseconds. */
export function setMs(address: number, milliseconds: number, name: string): void {
  if (!(milliseconds >= 0)) {
    throwRangeError(name, milliseconds, "0 or more milliseconds");
  }
  setU64(address, Math.round(milliseconds * NS_PER_MS));
}

export function getMs(address: number): number {
  const nanoseconds = getU64(address);
  return nanoseconds >= 2 ** 64 ? Infinity : nanoseconds / NS_PER_MS;
}

/** Whether the number is still finite once it is rounded to the 32-bit float that heed takes. */
export function fitsFloat(number: number): boolean {
  return Number.isFinite(Math.fround(number));
}
