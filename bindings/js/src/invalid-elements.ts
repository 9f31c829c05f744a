// Finds the element for which C rejected a bulk call. Each function takes that call's `result`, and returns undefined
// if its array is not the cause. None runs on the successful path.

import type { InvalidElement } from "./error.js";
import type { Id, Ids } from "./ids.js";
import { C, sizeOf } from "./wasm/abi.js";
import { BOX_FLOATS, SPHERE_FLOATS } from "./wasm/arrays.js";
import { wasm } from "./wasm/instance.js";
import { getMemoryViews } from "./wasm/memory.js";

/** The number of significant digits that distinguishes any two 32-bit floats. */
const FLOAT_DIGITS = 9;

/** Returns the shortest decimal that rounds to `float`, such as 0.1 for 0.10000000149011612. */
function getShortestDecimal(float: number): number {
  for (let digits = 1; digits <= FLOAT_DIGITS; digits++) {
    const decimal = Number(float.toPrecision(digits));
    if (Math.fround(decimal) === float) return decimal;
  }
  return float;
}

/** @internal Reads the copy at `address`, since memory growth may have detached the caller's array. */
export function readElement(name: string, address: number, index: number, width: number): InvalidElement {
  const start = (address >> 2) + index * width;
  return { name, index, value: Array.from(getMemoryViews().f32.subarray(start, start + width), getShortestDecimal) };
}

/** @internal Returns the first index below `count` for which `isInvalid` is true. */
export function findIndex(count: number, isInvalid: (index: number) => boolean): number | undefined {
  for (let index = 0; index < count; index++) {
    if (isInvalid(index)) return index;
  }
  return undefined;
}

/** @internal A single number in place of an array has no elements. */
export function findElement(
  name: string,
  values: number | ArrayLike<number>,
  isInvalid: (value: number) => boolean,
): InvalidElement | undefined {
  if (typeof values === "number") {
    return undefined;
  }
  const index = findIndex(values.length, (i) => isInvalid(values[i]));
  return index === undefined ? undefined : { name, index, value: values[index] };
}

/** @internal Finds the second occurrence of an id. 0 is no id, so it may repeat. */
export function findDuplicateId(result: number, name: string, ids: Ids): InvalidElement | undefined {
  if (result !== C.ERROR_DUPLICATE_ID) {
    return undefined;
  }
  const seen = new Set<Id>();
  return findElement(name, ids, (id) => id !== 0 && seen.size === seen.add(id).size);
}

/** @internal */
export function findInvalidBounds(
  result: number,
  areSpheres: boolean,
  address: number,
  count: number,
): InvalidElement | undefined {
  if (result !== C.ERROR_NOT_FINITE && result !== C.ERROR_INVERTED_BOUNDS) {
    return undefined;
  }
  if (areSpheres) {
    const index = wasm.heed_find_invalid_sphere(address, count, sizeOf.sphere);
    return index < count ? readElement("spheres", address, index, SPHERE_FLOATS) : undefined;
  }
  const index = wasm.heed_find_invalid_box(address, count, sizeOf.box);
  return index < count ? readElement("boxes", address, index, BOX_FLOATS) : undefined;
}

/** @internal Searches `count` points of 3 floats: the first `count`, or those that `indices` refers to. */
export function findInvalidPoint(
  result: number,
  name: string,
  address: number,
  count: number,
  indices?: ArrayLike<number>,
): InvalidElement | undefined {
  if (result !== C.ERROR_NOT_FINITE) {
    return undefined;
  }
  const floats = getMemoryViews().f32.subarray(address >> 2);
  for (let i = 0; i < count; i++) {
    const index = indices ? indices[i] : i;
    if (!Number.isFinite(floats[3 * index] + floats[3 * index + 1] + floats[3 * index + 2])) {
      return readElement(name, address, index, 3);
    }
  }
  return undefined;
}
