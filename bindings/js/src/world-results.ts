// What a world reports: events, query results and explanations.
import { type Id, IdCodec } from "./ids.js";
import type { Resource } from "./resource.js";
import { bandOf, Change, isVisible } from "./states.js";
import { ResultIterator } from "./result-iterator.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { wasm } from "./wasm/instance.js";
import { getF32, getI32, getString, getU32, getU64, getU8, getMemoryViews, setU32 } from "./wasm/memory.js";
import { requireUint32 } from "./wasm/numbers.js";
import { ResultArray } from "./wasm/result-array.js";
import { allocateScratch } from "./wasm/scratch.js";

/** A change of one object's state. */
export class WorldEvent extends Change {
  readonly #ids: IdCodec;

  /** @internal */
  constructor(ids: IdCodec) {
    super(at.worldEvent.change);
    this.#ids = ids;
  }

  /** The object. */
  get id(): Id {
    return this.#ids.get(this.address + at.worldEvent.id);
  }

  /** The same as `slotOf(id)`. */
  get slot(): number {
    return getU32(this.address + at.worldEvent.id + at.objectId.slot);
  }

  /** The object's, as of the update. */
  get userData(): number {
    return getU64(this.address + at.worldEvent.userData);
  }
}

/** All that a query found, in a repeatable but unspecified order. The next query of the same owner replaces it. */
export class Matches implements Iterable<Id> {
  /** @internal */
  readonly iteratorResults: IteratorYieldResult<Id>[] = [];
  readonly #owner: Resource;
  readonly #codec: IdCodec;
  readonly #slots = new ResultArray();
  readonly #ids = new ResultArray();
  readonly #userData = new ResultArray();
  readonly #bandStarts = new Uint32Array(sizeOf.buckets / 4);
  #isSorted = false;
  #count = 0;

  /** @internal */
  constructor(owner: Resource, codec: IdCodec) {
    this.#owner = owner;
    this.#codec = codec;
  }

  /** The number of objects found. */
  get count(): number {
    this.#owner.getAddress();
    return this.#count;
  }

  /** Starts with the objects' slots. Get it anew after any call to heed. */
  get slots(): Uint32Array {
    this.#owner.getAddress();
    return this.#slots.u32;
  }

  /** The id of one of the objects. */
  id(index: number): Id {
    return this.#codec.get(this.#ids.address + this.#requireIndex(index) * sizeOf.objectId);
  }

  /** The user data of one of the objects. */
  userData(index: number): number {
    return getU64(this.#userData.address + this.#requireIndex(index) * 8);
  }

  /** After `queryByBand`, a band runs from `bandStart(band)` up to `bandStart(band + 1)`. */
  bandStart(band: number): number {
    this.#owner.getAddress();
    if (!this.#isSorted) {
      throw new Error("heed: only queryByBand sorts by band");
    }
    return this.#bandStarts[Math.min(requireUint32(band, "band"), this.#bandStarts.length - 1)];
  }

  /** Gives the objects' ids. */
  [Symbol.iterator](): IterableIterator<Id> {
    return new ResultIterator<Id>(this);
  }

  /** @internal */
  getItem(index: number): Id {
    return this.id(index);
  }

  /** @internal A page with capacity for every object, so that one call is enough. */
  marshalPage(capacity: number, layers: number): number {
    const page = allocateScratch(sizeOf.page);
    wasm.heed_page_init(page, sizeOf.page);
    setU32(page + at.page.layers, layers);
    setU32(page + at.page.slots, this.#slots.reserve(capacity * 4));
    setU32(page + at.page.ids, this.#ids.reserve(capacity * sizeOf.objectId));
    setU32(page + at.page.userData, this.#userData.reserve(capacity * 8));
    setU32(page + at.page.capacity, capacity);
    return page;
  }

  /** @internal */
  load(page: number, buckets = 0): this {
    this.#count = getU32(page + at.page.count);
    this.#isSorted = buckets !== 0;
    const words = getMemoryViews().u32;
    for (let band = 0; this.#isSorted && band < this.#bandStarts.length; band++) {
      this.#bandStarts[band] = words[(buckets >> 2) + band];
    }
    return this;
  }

  /** @internal */
  release(): void {
    this.#slots.release();
    this.#ids.release();
    this.#userData.release();
  }

  #requireIndex(index: number): number {
    if (requireUint32(index, "index") >= this.count) {
      throw new RangeError(`heed: index: expected less than ${String(this.count)}, got ${String(index)}`);
    }
    return index;
  }
}

const causes = {
  [C.CAUSE_IN_VIEW]: "inView",
  [C.CAUSE_NO_PLANES]: "noPlanes",
  [C.CAUSE_ALWAYS_VISIBLE]: "alwaysVisible",
  [C.CAUSE_LAYER]: "layer",
  [C.CAUSE_BEYOND_LAST_BAND]: "beyondLastBand",
  [C.CAUSE_PLANE]: "plane",
  [C.CAUSE_OCCLUDED]: "occluded",
  [C.CAUSE_CORNER]: "corner",
  [C.CAUSE_SHADOW_UNSEEN]: "shadowUnseen",
} as const;

/** What decides whether an object is visible. */
export type Cause = (typeof causes)[keyof typeof causes];

/** Why an object has its state in one view, given its bounds and the view as they are now. */
export interface Explanation {
  cause: Cause;
  /** The cause as a phrase for a log. */
  text: string;
  /** What an update would give now. */
  isVisible: boolean;
  band: number;
  /** The band that a new object would get. */
  bandWithoutHysteresis: number;
  /** The plane that it is farthest outside or nearest to leaving, or -1, and how far outside that it is. */
  plane: number;
  planeDistance: number;
  /** From the view's reference point, and then times the view's and the object's distance scales. */
  distance: number;
  scaledDistance: number;
  /** Whether it is in the world's tree. */
  isResting: boolean;
  /** If it is occluded, the first occluder on a line from the eye towards it. Otherwise 0. */
  occluder: Id;
  /** Whether the view has changed since its depth buffer was drawn, so that an update may hide it. */
  isOcclusionLeftOut: boolean;
}

/** @internal */
export function getExplanation(address: number): Explanation {
  const cause = getU32(address + at.explanation.cause) as keyof typeof causes;
  const state = getU8(address + at.explanation.state);
  return {
    cause: causes[cause],
    text: getString(wasm.heed_cause_text(cause)),
    isVisible: isVisible(state),
    band: bandOf(state),
    bandWithoutHysteresis: getU32(address + at.explanation.bandWithoutHysteresis),
    plane: getI32(address + at.explanation.plane),
    planeDistance: getF32(address + at.explanation.planeDistance),
    distance: getF32(address + at.explanation.distance),
    scaledDistance: getF32(address + at.explanation.scaledDistance),
    isResting: getU8(address + at.explanation.isResting) !== 0,
    // Any codec reads an id alike, and the scene's own has seen this one already.
    occluder: new IdCodec().get(address + at.explanation.occluder),
    isOcclusionLeftOut: getU32(address + at.explanation.isOcclusionLeftOut) !== 0,
  };
}

/** What a world holds now, and what its last update did. */
export interface WorldStats {
  bytes: number;
  objectCount: number;
  /** The objects in the tree. The others are tested in every update. */
  restingCount: number;
  /** Every object's slot is below this. */
  slotCount: number;
  viewCount: number;
  /** Pairs of an object and a view that were tested, and pairs that the tree proved without a test. */
  testedCount: number;
  skippedCount: number;
  eventCount: number;
}

/** What the last update made of the objects in one view. Each counts under the first cause that applies. */
export interface ViewStats {
  visibleCount: number;
  culledByLayer: number;
  culledByDistance: number;
  culledByPlanes: number;
  /** Includes those whose shadows no receiver sees, if the view has a light. */
  culledByOcclusion: number;
  eventCount: number;
}
