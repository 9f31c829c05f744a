import { check, HeedError, type InvalidElement } from "./error.js";
import { countIds, IdCodec, type Id, type Ids } from "./ids.js";
import { findDuplicateId, findElement } from "./invalid-elements.js";
import { Resource } from "./resource.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { marshalInteger, marshalIntegers, marshalUserData } from "./wasm/arrays.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { getI32, getU64, setU32 } from "./wasm/memory.js";
import { requireInt32, requireUint32 } from "./wasm/numbers.js";
import { allocateScratch } from "./wasm/scratch.js";

const LOWEST_PRIORITY = -(2 ** 31);

/** Paces one-off work. Items are safe integers, and come out by falling priority and then in the order of pushes. */
export class Queue extends Resource {
  readonly #ids = new IdCodec();

  /** `capacity` is the pending items to reserve memory for. */
  constructor({ capacity = 0 }: { capacity?: number } = {}) {
    super(
      create(
        "queue",
        sizeOf.queueDef,
        (def) => {
          setU32(def + at.queueDef.capacity, requireUint32(capacity, "capacity"));
        },
        { capacity },
      ),
    );
  }

  /** The number pending. */
  get count(): number {
    return wasm.heed_queue_get_count(this.getAddress());
  }

  /** The id goes stale once the item is pulled or cancelled. */
  push(userData: number, priority = 0): Id {
    const queue = this.beginCall();
    const id = allocateScratch(sizeOf.itemId);
    check(
      wasm.heed_queue_push_items(
        queue,
        marshalInteger(requireInt32(priority, "priority")),
        marshalUserData(userData, 1),
        1,
        id,
      ),
    );
    return this.#ids.get(id);
  }

  /** The same for many items, each with its own priority. */
  pushMany(userData: ArrayLike<number>, priorities: ArrayLike<number>): Float64Array {
    const queue = this.beginCall();
    const count = userData.length;
    const values = marshalUserData(userData, count);
    const priorityAddress = marshalIntegers(priorities, count);
    for (let i = 0; i < count; i++) {
      requireInt32(priorities[i], "priorities", i);
    }
    const ids = allocateScratch(count * sizeOf.itemId);
    check(wasm.heed_queue_push_items(queue, priorityAddress, values, count, ids));
    return this.#ids.getMany(ids, count);
  }

  /** Removes pending items. */
  cancel(items: Ids): void {
    const result = wasm.heed_queue_cancel_items(this.beginCall(), this.#ids.marshal(items), countIds(items));
    if (result !== C.OK) throw new HeedError(result, { items }, this.#findInvalidId(result, items));
  }

  /** Among its new equals, the item keeps the turn that its push gave it. */
  setPriority(item: Id, priority: number): void {
    const result = wasm.heed_queue_set_priority(
      this.beginCall(),
      this.#ids.marshal(item),
      requireInt32(priority, "priority"),
    );
    if (result !== C.OK) throw new HeedError(result, { item });
  }

  /** Removes the next item, if there is one, and returns its user data. */
  pull(): number | undefined {
    const queue = this.beginCall();
    const item = allocateScratch(sizeOf.queueItem);
    return wasm.heed_queue_pull(queue, item, 1) === 0 ? undefined : getU64(item + at.queueItem.userData);
  }

  /** For a loading screen: removes every item of `minPriority` or above, and returns their user data in order. */
  flush(minPriority = LOWEST_PRIORITY): number[] {
    const queue = this.beginCall();
    const list = allocateScratch(sizeOf.queueItems);
    wasm.heed_queue_flush(list, queue, requireInt32(minPriority, "minPriority"));
    const first = getI32(list + at.queueItems.items) + at.queueItem.userData;
    return Array.from({ length: getI32(list + at.queueItems.count) }, (_, i) => getU64(first + i * sizeOf.queueItem));
  }

  /** Whether any item above `priority` is pending. */
  hasAbove(priority: number): boolean {
    return wasm.heed_queue_has_above(this.getAddress(), requireInt32(priority, "priority")) !== 0;
  }

  #findInvalidId(result: number, items: Ids): InvalidElement | undefined {
    if (result !== C.ERROR_NO_SUCH_ITEM) {
      return findDuplicateId(result, "items", items);
    }
    // Listing an id twice always fails, so it changes nothing, and the result says whether the id is stale.
    return findElement(
      "items",
      items,
      (item) => wasm.heed_queue_cancel_items(this.beginCall(), this.#ids.marshal(item, 2), 2) === result,
    );
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_queue_destroy(address);
  }
}
