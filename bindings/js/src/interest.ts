import { check, HeedError, type InvalidElement } from "./error.js";
import type { Floats } from "./float-buffer.js";
import { countIds, IdCodec, type Id, type Ids } from "./ids.js";
import { findElement, findInvalidPoint } from "./invalid-elements.js";
import { InterestEvent, ListedObserver, Send, type InterestStats } from "./interest-results.js";
import { getObserver, marshalObserver, type Observer } from "./observer.js";
import { Records, type List } from "./records.js";
import { Resource } from "./resource.js";
import { marshalFilter, type Filter } from "./states.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { requireLength, marshalFloats } from "./wasm/arrays.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { getFields, getI32, getMemoryViews, getU64, setF32, setU32 } from "./wasm/memory.js";
import { requireUint32 } from "./wasm/numbers.js";
import { ResultArray } from "./wasm/result-array.js";
import { allocateScratch, allocateSizedScratch } from "./wasm/scratch.js";
import { Matches } from "./world-results.js";
import type { World } from "./world.js";

/** How to make an interest. */
export interface InterestOptions {
  /** What to reserve memory for: observers, pairs of an observer and an object in its set, and one update's events. */
  observerCapacity?: number;
  pairCapacity?: number;
  eventCapacity?: number;
  /** The `tags` that the observers have for a budget's channels, as a view's. The default is none. */
  tags?: number;
  /** Also links each member that follows a leader in all of a budget's channels. The default is false. */
  useBudgetLeaders?: boolean;
  /** Gives an object updates only after `markChanged`. By default, every object counts as changed in every update. */
  trackChanges?: boolean;
}

/** Which objects of a set a query lists. */
export interface InterestFilter extends Omit<Filter, "visible"> {
  /** Only objects on one of these layers. The default is every object. */
  layers?: number | undefined;
}

/** The rest of what it takes to send an object. */
export interface PayloadOptions {
  /** The size of the first message after it enters a set, such as a spawn. The default of 0 means as an update. */
  firstBytes?: number | ArrayLike<number>;
  /** Multiplies its priority: from 0.001 to 1000. The default is 1. */
  weight?: number | ArrayLike<number>;
  /** The minimum number of interest updates between its sends to one observer. The default is 1. */
  minInterval?: number | ArrayLike<number>;
}

const ALL: InterestFilter = {};
const MIN_WEIGHT = 0.001;
const MAX_WEIGHT = 1000;

function getUint32(values: number | ArrayLike<number>, index: number, name: string): number {
  return typeof values === "number" ? requireUint32(values, name) : requireUint32(values[index], name, index);
}

function findInvalidWeight(result: number, weights: number | ArrayLike<number>): InvalidElement | undefined {
  // C reads a weight of 0 as the default.
  const isValid = (weight: number): boolean =>
    weight === 0 || (weight >= Math.fround(MIN_WEIGHT) && weight <= MAX_WEIGHT);
  return result === C.ERROR_WEIGHT
    ? findElement("weight", weights, (weight) => !isValid(Math.fround(weight)))
    : undefined;
}

/** For servers: which of a world's objects each of many observers is near, and what to send it. */
export class Interest extends Resource {
  readonly #world: World;
  readonly #objectIds: IdCodec;
  readonly #observerIds = new IdCodec();
  readonly #events: Records<InterestEvent>;
  readonly #observerEvents: Records<InterestEvent>;
  readonly #matches: Matches;
  readonly #sends: Records<Send>;
  readonly #sendArray = new ResultArray();
  readonly #observers = new Records(this, () => new ListedObserver(this.#observerIds), sizeOf.observerId);
  readonly #observerArray = new ResultArray();

  constructor(world: World, options: InterestOptions = {}) {
    super(
      create(
        "interest",
        sizeOf.interestDef,
        (def) => {
          setU32(def + at.interestDef.world, world.getAddress());
          for (const field of ["observerCapacity", "pairCapacity", "eventCapacity"] as const) {
            const value = options[field];
            if (value !== undefined) setU32(def + at.interestDef[field], requireUint32(value, field));
          }
          if (options.tags !== undefined) setU32(def + at.interestDef.tags, options.tags);
          if (options.useBudgetLeaders) setU32(def + at.interestDef.useBudgetLeaders, 1);
          if (options.trackChanges) setU32(def + at.interestDef.trackChanges, 1);
        },
        options,
      ),
    );
    const ids = world.objectIds;
    this.#world = world;
    this.#objectIds = ids;
    this.#events = new Records(this, () => new InterestEvent(ids), sizeOf.interestEvent);
    this.#observerEvents = new Records(this, () => new InterestEvent(ids), sizeOf.interestEvent);
    this.#matches = new Matches(this, ids);
    this.#sends = new Records(this, () => new Send(ids), sizeOf.send);
  }

  /** Call it after the world's update and before a budget's. It brings every set up to date, and returns the events. */
  update(): List<InterestEvent> {
    const result = wasm.heed_interest_update(this.beginCall());
    // An update that runs out of memory may also have freed the last events, so the lists release them first.
    this.#observerEvents.clear();
    const { events } = this;
    check(result);
    return events;
  }

  // ---- Observers ----

  /** Its set is empty until the next update. */
  addObserver(observer: Observer = {}): Id {
    const interest = this.beginCall();
    const id = allocateScratch(sizeOf.observerId);
    const result = wasm.heed_interest_add_observer(interest, marshalObserver(observer, this.#objectIds), id);
    if (result !== C.OK) throw new HeedError(result, { observer });
    return this.#observerIds.get(id);
  }

  /** Replaces every field from the next update on. The observer keeps its set. */
  setObserver(id: Id, observer: Observer): void {
    const interest = this.beginCall();
    const address = marshalObserver(observer, this.#objectIds);
    const result = wasm.heed_interest_set_observer(interest, this.#observerIds.marshal(id), address);
    if (result !== C.OK)
      throw new HeedError(result, result === C.ERROR_NO_SUCH_OBSERVER ? { observer: id } : { observer });
  }

  /** A copy of an observer's settings. With a target, its position and instance are the target's when last read. */
  getObserver(id: Id): Required<Observer> {
    const interest = this.beginCall();
    const observer = allocateSizedScratch(sizeOf.observer);
    const result = wasm.heed_interest_get_observer(interest, this.#observerIds.marshal(id), observer);
    if (result !== C.OK) throw new HeedError(result, { observer: id });
    return getObserver(observer, this.#objectIds);
  }

  /** Gives the first `count` observers, or all, a position of 3 numbers each, and clears their targets. */
  moveObservers(ids: ArrayLike<Id>, positions: Floats, count = ids.length): void {
    const interest = this.beginCall();
    const address = marshalFloats(positions, requireUint32(count, "count") * 3);
    const observers = this.#observerIds.marshal(ids, count);
    const result = wasm.heed_interest_move_observers(interest, observers, address, count, sizeOf.vec3);
    if (result !== C.OK) throw new HeedError(result, { count }, this.#findInvalidMove(result, ids, address, count));
  }

  /** Everything in its set leaves in the next update. Its slot is not reused until the update after that. */
  removeObserver(id: Id): void {
    const result = wasm.heed_interest_remove_observer(this.beginCall(), this.#observerIds.marshal(id));
    if (result !== C.OK) throw new HeedError(result, { observer: id });
  }

  // ---- Relevance ----

  /**
   * Puts the objects in one instance, or in an instance each, from the next update on. An instance is a number for a
   * match or a dungeon, and objects start in 0. Observers in other instances never have the object in range.
   */
  setInstance(ids: Ids, instance: number | ArrayLike<number>): void {
    const interest = this.beginCall();
    const count = countIds(ids);
    if (typeof instance !== "number") requireLength(instance, count);
    const instances = allocateScratch(count * 4);
    for (let i = 0; i < count; i++) {
      setU32(instances + i * 4, getUint32(instance, i, "instance"));
    }
    const result = wasm.heed_interest_set_instances(interest, this.#objectIds.marshal(ids), instances, count, 4);
    if (result !== C.OK) throw new HeedError(result, { ids }, this.#world.findStaleId(result, ids));
  }

  /** Keeps objects in one observer's set whatever their distance, layers and instance, or stops doing so. */
  setPinned(observer: Id, ids: Ids, isPinned: boolean): void {
    const interest = this.beginCall();
    const owner = this.#observerIds.marshal(observer);
    const result = wasm.heed_interest_set_pinned(
      interest,
      owner,
      this.#objectIds.marshal(ids),
      countIds(ids),
      isPinned ? 1 : 0,
    );
    if (result !== C.OK) throw new HeedError(result, { observer, ids }, this.#world.findStaleId(result, ids));
  }

  /** Keeps objects out of one observer's set whatever their pins, links and flags, or stops doing so. */
  setHidden(observer: Id, ids: Ids, isHidden: boolean): void {
    const interest = this.beginCall();
    const owner = this.#observerIds.marshal(observer);
    const objects = this.#objectIds.marshal(ids);
    const result = wasm.heed_interest_set_hidden(interest, owner, objects, countIds(ids), isHidden ? 1 : 0);
    if (result !== C.OK) throw new HeedError(result, { observer, ids }, this.#world.findStaleId(result, ids));
  }

  /** Links each object to `other`, or with null ends its link. Linked objects enter and leave a set together. */
  setLink(ids: Ids, other: Id | null): void {
    const interest = this.beginCall();
    const objects = this.#objectIds.marshal(ids);
    const result = wasm.heed_interest_set_links(interest, objects, countIds(ids), this.#objectIds.marshal(other ?? 0));
    if (result !== C.OK) throw new HeedError(result, { ids, other }, this.#world.findStaleId(result, ids));
  }

  // ---- Events and sets ----

  /** One event for each pair that the last update changed, by ascending observer slot and then object slot. */
  get events(): List<InterestEvent> {
    const interest = this.beginCall();
    const list = allocateScratch(sizeOf.interestEvents);
    wasm.heed_interest_get_events(list, interest);
    return this.#events.load(list, at.interestEvents);
  }

  /** One observer's part of them. The next such call replaces the list, and an update empties it. */
  getObserverEvents(observer: Id): List<InterestEvent> {
    const interest = this.beginCall();
    const list = allocateScratch(sizeOf.interestEvents);
    const result = wasm.heed_interest_get_observer_events(interest, this.#observerIds.marshal(observer), list);
    if (result !== C.OK) throw new HeedError(result, { observer });
    return this.#observerEvents.load(list, at.interestEvents);
  }

  /** An observer's set as of the last update, less the objects removed since. */
  query(observer: Id, filter = ALL): Matches {
    const interest = this.beginCall();
    const page = this.#matches.marshalPage(this.#countObjects(), filter.layers ?? -1);
    const result = wasm.heed_interest_query(interest, this.#observerIds.marshal(observer), marshalFilter(filter), page);
    if (result !== C.OK) throw new HeedError(result, { observer, filter });
    return this.#matches.load(page);
  }

  /**
   * For broadcasts: the observers that had the object in their set in the last update, in `maxBand` or a nearer one,
   * by ascending slot. The next such call replaces the list.
   */
  listObservers(id: Id, maxBand: number = C.MAX_THRESHOLDS): List<ListedObserver> {
    const interest = this.beginCall();
    const capacity = getI32(this.#marshalStats() + at.interestStats.observerCount);
    const items = this.#reserve(this.#observers, this.#observerArray, capacity * sizeOf.observerId);
    const object = this.#objectIds.marshal(id);
    const count = allocateScratch(4);
    const result = wasm.heed_interest_list_observers(
      interest,
      object,
      requireUint32(maxBand, "maxBand"),
      items,
      capacity,
      count,
    );
    if (result !== C.OK) throw new HeedError(result, { id });
    return this.#observers.setRange(items, getI32(count));
  }

  // ---- What to send ----

  /**
   * Says how many bytes an update of each object takes. With 0, which objects start with, it gets no updates,
   * except one last one after it had a size. Each number is one value for all, or a value each.
   */
  setPayload(
    ids: Ids,
    bytes: number | ArrayLike<number>,
    { firstBytes = 0, weight = 1, minInterval = 1 }: PayloadOptions = {},
  ): void {
    const interest = this.beginCall();
    const count = countIds(ids);
    if (typeof bytes !== "number") requireLength(bytes, count);
    if (typeof firstBytes !== "number") requireLength(firstBytes, count);
    if (typeof weight !== "number") requireLength(weight, count);
    if (typeof minInterval !== "number") requireLength(minInterval, count);
    const payloads = allocateScratch(count * sizeOf.payload);
    for (let i = 0; i < count; i++) {
      const payload = payloads + i * sizeOf.payload;
      setU32(payload + at.payload.bytes, getUint32(bytes, i, "bytes"));
      setU32(payload + at.payload.firstBytes, getUint32(firstBytes, i, "firstBytes"));
      setF32(payload + at.payload.weight, typeof weight === "number" ? weight : weight[i]);
      setU32(payload + at.payload.minInterval, getUint32(minInterval, i, "minInterval"));
    }
    const result = wasm.heed_interest_set_payloads(
      interest,
      this.#objectIds.marshal(ids),
      payloads,
      count,
      sizeOf.payload,
    );
    if (result !== C.OK)
      throw new HeedError(
        result,
        { ids, weight },
        this.#world.findStaleId(result, ids) ?? findInvalidWeight(result, weight),
      );
  }

  /**
   * With `trackChanges`, makes the first `count` objects, or all, due for an update to each observer that has them, from
   * the next update on. Moving an object does not mark it.
   */
  markChanged(ids: Ids, count = countIds(ids)): void {
    const interest = this.beginCall();
    const objects = this.#objectIds.marshal(ids, requireUint32(count, "count"));
    const result = wasm.heed_interest_mark_changed(interest, objects, count);
    if (result !== C.OK) throw new HeedError(result, { ids }, this.#world.findStaleId(result, ids));
  }

  /**
   * Multiplies the objects' priorities for one observer, from the next update on, by one weight or a weight each: from
   * 0.001 to 1000. The default is 1.
   */
  setWeight(observer: Id, ids: Ids, weight: number | ArrayLike<number>): void {
    const interest = this.beginCall();
    const count = countIds(ids);
    const isUniform = typeof weight === "number";
    const weights = isUniform ? allocateScratch(4) : marshalFloats(weight, count);
    if (isUniform) setF32(weights, weight);
    const owner = this.#observerIds.marshal(observer);
    const objects = this.#objectIds.marshal(ids);
    const result = wasm.heed_interest_set_weights(interest, owner, objects, weights, count, isUniform ? 0 : 4);
    if (result !== C.OK)
      throw new HeedError(
        result,
        { observer, ids, weight },
        this.#world.findStaleId(result, ids) ?? findInvalidWeight(result, weight),
      );
  }

  /**
   * Picks the most urgent objects of the observer's set that fit in `maxBytes`, up to `maxCount` of them, and records
   * them as sent. No object is picked twice between two updates, unless it is requeued. The next such call replaces
   * the list.
   */
  pickSends(observer: Id, maxBytes: number, maxCount: number = C.MAX_OBJECTS): List<Send> {
    const interest = this.beginCall();
    const capacity = Math.min(requireUint32(maxCount, "maxCount"), this.#countObjects());
    const items = this.#reserve(this.#sends, this.#sendArray, capacity * sizeOf.send);
    const receiver = this.#observerIds.marshal(observer);
    const count = allocateScratch(4);
    const result = wasm.heed_interest_pick_sends(
      interest,
      receiver,
      requireUint32(maxBytes, "maxBytes"),
      items,
      capacity,
      count,
    );
    if (result !== C.OK) throw new HeedError(result, { observer });
    return this.#sends.setRange(items, getI32(count));
  }

  /**
   * Takes back the sends of a lost packet, given the `id` and `isFirst` of the first `count`, or of all. `isFirst` is
   * one value for all, or a value each, which may be 0 or 1. Objects that have since left the set are skipped.
   */
  requeueSends(observer: Id, ids: Ids, isFirst: boolean | ArrayLike<boolean | number>, count = countIds(ids)): void {
    const interest = this.beginCall();
    requireUint32(count, "count");
    if (typeof ids !== "number") requireLength(ids, count);
    if (typeof isFirst !== "boolean") requireLength(isFirst as ArrayLike<number>, count);
    const sends = allocateScratch(count * sizeOf.send);
    const bytes = getMemoryViews().u8.fill(0, sends, sends + count * sizeOf.send);
    for (let i = 0; i < count; i++) {
      const send = sends + i * sizeOf.send;
      if (typeof ids === "number") {
        this.#objectIds.set(send + at.send.id, ids);
      } else {
        this.#objectIds.set(send + at.send.id, ids[i], i);
      }
      if (typeof isFirst === "boolean" ? isFirst : isFirst[i]) bytes[send + at.send.isFirst] = 1;
    }
    const result = wasm.heed_interest_requeue_sends(interest, this.#observerIds.marshal(observer), sends, count);
    if (result !== C.OK) throw new HeedError(result, { observer, count });
  }

  /** Describes the interest, in constant time. */
  getStats(): InterestStats {
    this.beginCall();
    const stats = this.#marshalStats();
    return {
      bytes: getU64(stats + at.interestStats.bytes),
      pairCount: getU64(stats + at.interestStats.pairCount),
      testedCount: getU64(stats + at.interestStats.testedCount),
      ...getFields(stats, at.interestStats, ["observerCount", "eventCount"]),
    };
  }

  /** The maximum size of a set. Without a world, it leaves the error to C. */
  #countObjects(): number {
    return this.#world.isDisposed ? 0 : this.#world.countObjects();
  }

  /** Reserves capacity in a list's array. The list follows its entries, since the call may yet be rejected. */
  #reserve(list: Records<Send> | Records<ListedObserver>, array: ResultArray, bytes: number): number {
    const items = array.reserve(bytes);
    list.setRange(items, list.count);
    return items;
  }

  #marshalStats(): number {
    const stats = allocateSizedScratch(sizeOf.interestStats);
    check(wasm.heed_interest_read_stats(this.getAddress(), stats));
    return stats;
  }

  #findInvalidMove(result: number, ids: ArrayLike<Id>, positions: number, count: number): InvalidElement | undefined {
    if (result !== C.ERROR_NO_SUCH_OBSERVER) {
      return findInvalidPoint(result, "positions", positions, count);
    }
    return findElement("ids", ids, (id) => {
      const interest = this.beginCall();
      return (
        wasm.heed_interest_get_observer(
          interest,
          this.#observerIds.marshal(id),
          allocateSizedScratch(sizeOf.observer),
        ) === result
      );
    });
  }

  /** @internal */
  protected destroy(address: number): void {
    this.#matches.release();
    this.#sendArray.release();
    this.#observerArray.release();
    wasm.heed_interest_destroy(address);
  }
}
