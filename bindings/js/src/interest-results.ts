// What an interest reports: events, sends, observers and stats.
import type { Id, IdCodec } from "./ids.js";
import { Entry } from "./records.js";
import { IdEntry } from "./ticks.js";
import { at, C } from "./wasm/abi.js";
import { getU32, getU64, getU8 } from "./wasm/memory.js";

const changes = {
  [C.INTEREST_ENTERED]: "entered",
  [C.INTEREST_CHANGED_BAND]: "changedBand",
  [C.INTEREST_LEFT]: "left",
} as const;

/** What happened to an object in an observer's set. */
export type InterestChange = (typeof changes)[keyof typeof changes];

/** A change of one observer's set. Every object that enters also leaves, even if it has been removed. */
export class InterestEvent extends IdEntry {
  /** @internal */
  constructor(ids: IdCodec) {
    super(ids, { ...at.interestEvent, removed: at.interestEvent.flags });
  }

  /** Whether the object is no longer in the world. Do not skip such an event. */
  override get isRemoved(): boolean {
    return (getU8(this.address + at.interestEvent.flags) & C.INTEREST_REMOVED) !== 0;
  }

  /** Whether the object is leaving, and has been picked since it entered, in a first send that was not requeued. */
  get wasSent(): boolean {
    return (getU8(this.address + at.interestEvent.flags) & C.INTEREST_WAS_SENT) !== 0;
  }

  /** The same as `slotOf` the observer's id. */
  get observerSlot(): number {
    return getU32(this.address + at.interestEvent.observerSlot);
  }

  /** What happened. */
  get change(): InterestChange {
    return changes[getU8(this.address + at.interestEvent.change) as keyof typeof changes];
  }

  /** Beyond the last threshold if it has left, or is in the set without being in range. */
  get band(): number {
    return getU8(this.address + at.interestEvent.band);
  }

  /** Beyond the last threshold if it has just entered. */
  get previousBand(): number {
    return getU8(this.address + at.interestEvent.previousBand);
  }
}

/** An object to tell an observer about. */
export class Send extends Entry {
  readonly #ids: IdCodec;

  /** @internal */
  constructor(ids: IdCodec) {
    super();
    this.#ids = ids;
  }

  /** The object. */
  get id(): Id {
    return this.#ids.get(this.address + at.send.id);
  }

  /** The same as `slotOf(id)`. */
  get slot(): number {
    return getU32(this.address + at.send.id + at.objectId.slot);
  }

  /** The object's, as of the last update. */
  get userData(): number {
    return getU64(this.address + at.send.userData);
  }

  /** The size that its payload gives for this message. */
  get bytes(): number {
    return getU32(this.address + at.send.bytes);
  }

  /** Its band for this observer. */
  get band(): number {
    return getU8(this.address + at.send.band);
  }

  /** Whether it has not been picked since it entered the set. */
  get isFirst(): boolean {
    return getU8(this.address + at.send.isFirst) !== 0;
  }
}

/** An observer that has some object in its set. */
export class ListedObserver extends Entry {
  readonly #ids: IdCodec;

  /** @internal */
  constructor(ids: IdCodec) {
    super();
    this.#ids = ids;
  }

  /** The observer. */
  get id(): Id {
    return this.#ids.get(this.address);
  }

  /** The same as `slotOf(id)`. */
  get slot(): number {
    return getU32(this.address + at.observerId.slot);
  }
}

/** What an interest holds now, and what its last update did. */
export interface InterestStats {
  bytes: number;
  observerCount: number;
  /** Pairs of an observer and an object in its set, and pairs that were tested. */
  pairCount: number;
  testedCount: number;
  eventCount: number;
}
