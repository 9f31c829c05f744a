import { setBands, marshalBands, type Bands } from "./bands.js";
import type { DepthBuffer } from "./depth-buffer.js";
import { check, HeedError } from "./error.js";
import type { Floats } from "./float-buffer.js";
import { FilteredRecords, type List } from "./records.js";
import { Resource } from "./resource.js";
import { Change, marshalFilter, type Filter } from "./states.js";
import { marshalView, type View } from "./view.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { copyBytesOut, countItems, SPHERE_FLOATS, marshalFloats, marshalInteger } from "./wasm/arrays.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { getFields, getU32, getU64, setU32 } from "./wasm/memory.js";
import { requireUint32 } from "./wasm/numbers.js";
import { ResultArray } from "./wasm/result-array.js";
import { allocateScratch, allocateSizedScratch } from "./wasm/scratch.js";

/** How to make a group. */
export interface GroupOptions {
  bands?: Bands;
  /** Objects to reserve memory for. */
  capacity?: number;
}

/** Memory now, and counts from the last update. */
export interface GroupStats {
  bytes: number;
  capacity: number;
  objectCount: number;
  visibleCount: number;
  /** Kept visible because they could not be tested. */
  invalidCount: number;
  /** Hidden by the depth buffer alone. */
  occludedCount: number;
  eventCount: number;
}

/** A change of one sphere's state. */
export class GroupEvent extends Change {
  /** @internal */
  constructor() {
    super(at.groupEvent.change);
  }

  /** As of the update, whatever has been erased since. */
  get index(): number {
    return getU32(this.address + at.groupEvent.index);
  }
}

/** One view over the game's own array of spheres, with a state for each index and change events. */
export class Group extends Resource {
  readonly #events = new FilteredRecords(this, () => new GroupEvent(), sizeOf.groupEvent);
  readonly #indices = new ResultArray();
  #count = 0;

  constructor({ bands, capacity = 0 }: GroupOptions = {}) {
    super(
      create(
        "group",
        sizeOf.groupDef,
        (def) => {
          setU32(def + at.groupDef.capacity, requireUint32(capacity, "capacity"));
          if (bands) setBands(def + at.groupDef.bands, bands);
        },
        { bands, capacity },
      ),
    );
  }

  /** Raises the capacity. */
  reserve(capacity: number): void {
    const result = wasm.heed_group_reserve(this.beginCall(), requireUint32(capacity, "capacity"));
    if (result !== C.OK) throw new HeedError(result, { capacity });
  }

  /** Takes effect in the next update. */
  setBands(bands: Bands): void {
    const result = wasm.heed_group_set_bands(this.beginCall(), marshalBands(bands));
    if (result !== C.OK) throw new HeedError(result, { bands });
  }

  /**
   * Classifies the first `count` spheres, or all, and returns the events. States belong to indices: those past a
   * smaller count are discarded, and those past the old count are new. `depthBuffer` was drawn for this view.
   */
  update(view: View, spheres: Floats, count?: number, depthBuffer?: DepthBuffer): List<GroupEvent> {
    const group = this.beginCall();
    const total = countItems(spheres, SPHERE_FLOATS, count);
    const address = marshalFloats(spheres, total * SPHERE_FLOATS);
    const depths = depthBuffer?.getAddress() ?? 0;
    const result = wasm.heed_group_update_occluded(group, marshalView(view), depths, address, total, sizeOf.sphere);
    if (result !== C.OK) throw new HeedError(result, { view });
    this.#count = total;
    return this.events;
  }

  /** One event for each sphere that the last update changed, by ascending index. */
  get events(): List<GroupEvent> {
    const group = this.beginCall();
    const list = allocateScratch(sizeOf.groupEvents);
    wasm.heed_group_get_events(list, group);
    return this.#events.load(list, at.groupEvents);
  }

  /** As of the last update. An index that it did not cover is visible. */
  isVisible(index: number): boolean {
    return wasm.heed_group_is_visible(this.getAddress(), requireUint32(index, "index")) !== 0;
  }

  /** As of the last update. An index that it did not cover is in band 0. */
  getBand(index: number): number {
    return wasm.heed_group_get_band(this.getAddress(), requireUint32(index, "index"));
  }

  /** Fills `out` with the states of the indices from `first`. */
  getStates(out: Uint8Array = new Uint8Array(this.#count), first = 0): Uint8Array {
    const group = this.beginCall();
    const states = allocateScratch(out.length);
    const result = wasm.heed_group_get_states(group, requireUint32(first, "first"), out.length, states);
    if (result !== C.OK) throw new HeedError(result, { first, count: out.length });
    return copyBytesOut(states, out.length, out);
  }

  /** Puts the spheres whose state matches in `indices`, and returns how many. */
  query(filter: Filter): number {
    const group = this.beginCall();
    const indices = this.#indices.reserve(this.#count * 4);
    const count = allocateScratch(4);
    const result = wasm.heed_group_query(group, marshalFilter(filter), marshalInteger(0), indices, this.#count, count);
    if (result !== C.OK) throw new HeedError(result, { filter });
    return getU32(count);
  }

  /** Starts with the last query's results. Get it anew after any call to heed. */
  get indices(): Uint32Array {
    this.getAddress();
    return this.#indices.u32;
  }

  /** Mirrors moving the last of the game's `count` spheres to `index`. */
  eraseSwapBack(index: number, count: number): void {
    const result = wasm.heed_group_erase_swap_back(
      this.getAddress(),
      requireUint32(index, "index"),
      requireUint32(count, "count"),
    );
    if (result !== C.OK) throw new HeedError(result, { index, count });
  }

  /** Makes indices new, as when pooled objects are reused: each gets a first event in the next update. */
  reset(first: number, count = 1): void {
    const result = wasm.heed_group_reset(
      this.getAddress(),
      requireUint32(first, "first"),
      requireUint32(count, "count"),
    );
    if (result !== C.OK) throw new HeedError(result, { first, count });
  }

  /** Describes the last update. */
  getStats(): GroupStats {
    const group = this.beginCall();
    const stats = allocateSizedScratch(sizeOf.groupStats);
    check(wasm.heed_group_read_stats(group, stats));
    return {
      bytes: getU64(stats + at.groupStats.bytes),
      ...getFields(stats, at.groupStats, [
        "capacity",
        "objectCount",
        "visibleCount",
        "invalidCount",
        "occludedCount",
        "eventCount",
      ]),
    };
  }

  /** @internal */
  protected destroy(address: number): void {
    this.#indices.release();
    wasm.heed_group_destroy(address);
  }
}
