import { at, sizeOf } from "./wasm/abi.js";
import { requireLength } from "./wasm/arrays.js";
import { getU32, setU32 } from "./wasm/memory.js";
import { requireSafeUint } from "./wasm/numbers.js";
import { allocateScratch } from "./wasm/scratch.js";

/** Names an object, view, mesh, occluder, task or item. It is checked on every use, and 0 is none. */
export type Id = number;

/** One id, or many. */
export type Ids = Id | ArrayLike<Id>;

// A double holds 53 bits. Anything with an id takes 64 bytes or more of the 2 GiB, so slots need 25 of them.
const SLOTS = 2 ** 25;
const GENERATION_BITS = 28;
const GENERATION_MASK = 2 ** GENERATION_BITS - 1;

/** An id's slot. Slots are dense and reused, so they can index the game's own arrays. */
export function slotOf(id: Id): number {
  return id & (SLOTS - 1);
}

/** @internal */
export function countIds(ids: Ids): number {
  return typeof ids === "number" ? 1 : ids.length;
}

/** @internal Converts one owner's ids of one kind to and from C's, all of which are laid out as an object's. */
export class IdCodec {
  /** By slot, the bits of its generation that do not fit in an id, for the rare slot that has any. */
  readonly #epochs = new Map<number, number>();

  get(address: number): Id {
    const slot = getU32(address + at.objectId.slot);
    const generation = getU32(address + at.objectId.generation);
    if (generation > GENERATION_MASK) {
      this.#epochs.set(slot, Math.max(generation >>> GENERATION_BITS, this.#epochs.get(slot) ?? 0));
    }
    return (generation & GENERATION_MASK) * SLOTS + slot;
  }

  getMany(address: number, count: number): Float64Array {
    const ids = new Float64Array(count);
    for (let i = 0; i < count; i++) {
      ids[i] = this.get(address + i * sizeOf.objectId);
    }
    return ids;
  }

  marshal(ids: Ids, count = countIds(ids)): number {
    if (typeof ids !== "number") {
      requireLength(ids, count);
    }
    const address = allocateScratch(count * sizeOf.objectId);
    for (let i = 0; i < count; i++) {
      if (typeof ids === "number") {
        this.set(address + i * sizeOf.objectId, ids);
      } else {
        this.set(address + i * sizeOf.objectId, ids[i], i);
      }
    }
    return address;
  }

  /** `index` is that of `id` in its array, for errors. */
  set(address: number, id: Id, index?: number): void {
    requireSafeUint(id, index === undefined ? "id" : "ids", index);
    const epoch = this.#epochs.size === 0 || id === 0 ? 0 : (this.#epochs.get(slotOf(id)) ?? 0);
    setU32(address + at.objectId.slot, slotOf(id));
    setU32(address + at.objectId.generation, (id / SLOTS) | (epoch << GENERATION_BITS));
  }
}
