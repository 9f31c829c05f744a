import { Entry } from "./records.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { getU8, setU32 } from "./wasm/memory.js";
import { requireUint32 } from "./wasm/numbers.js";
import { allocateScratch } from "./wasm/scratch.js";

/** A byte that holds visibility and a band. Read it with `isVisible` and `bandOf`. */
export type State = number;

/** Whether a state is visible. */
export const isVisible = (state: State): boolean => (state & C.STATE_VISIBLE) !== 0;

/** A state's band. */
export const bandOf = (state: State): number => state & C.STATE_BAND_MASK;

/** Which states a query matches. What is left out matches all. */
export interface Filter {
  visible?: boolean | undefined;
  /** Both inclusive. */
  minBand?: number | undefined;
  maxBand?: number | undefined;
}

/** @internal */
export function marshalFilter({ visible, minBand = 0, maxBand = C.MAX_THRESHOLDS }: Filter): number {
  const address = allocateScratch(sizeOf.filter);
  setU32(address + at.filter.visibility, visible === undefined ? C.VISIBLE_OR_HIDDEN : visible ? C.VISIBLE : C.HIDDEN);
  setU32(address + at.filter.minBand, requireUint32(minBand, "minBand"));
  setU32(address + at.filter.maxBand, requireUint32(maxBand, "maxBand"));
  return address;
}

/** A change of one object's state. */
export abstract class Change extends Entry {
  readonly #offset: number;

  /** @internal */
  protected constructor(offset: number) {
    super();
    this.#offset = offset;
  }

  get #previous(): State {
    return getU8(this.address + this.#offset + at.change.previous);
  }

  get #current(): State {
    return getU8(this.address + this.#offset + at.change.current);
  }

  /** Whether its object has been removed since the update. Skip such an entry. */
  get isRemoved(): boolean {
    return getU8(this.address + this.#offset + at.change.removed) !== 0;
  }

  /** Whether it is visible now. */
  get isVisible(): boolean {
    return isVisible(this.#current);
  }

  /** False in a first event. */
  get wasVisible(): boolean {
    return isVisible(this.#previous);
  }

  /** Its band now. */
  get band(): number {
    return bandOf(this.#current);
  }

  /** In a first event this is 127, which is no band. */
  get previousBand(): number {
    return bandOf(this.#previous);
  }

  /** Every new object gets exactly one first event. */
  get isFirst(): boolean {
    return this.#previous === C.STATE_NEW;
  }

  /** Also true of a first event that is visible. */
  get becameVisible(): boolean {
    return this.isVisible && !this.wasVisible;
  }

  /** Also true of a first event that is hidden. */
  get becameHidden(): boolean {
    return !this.isVisible && (this.wasVisible || this.isFirst);
  }

  /** Also true of every first event. */
  get bandChanged(): boolean {
    return this.band !== this.previousBand;
  }
}
