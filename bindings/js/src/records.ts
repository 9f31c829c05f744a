import type { Resource } from "./resource.js";
import { ResultIterator, type IndexedResults } from "./result-iterator.js";
import { getI32 } from "./wasm/memory.js";

/** A view of one entry of a list. The list moves it from entry to entry, so copy what you want to keep. */
export abstract class Entry {
  /** @internal */
  address = 0;
}

/** Events, ticks or other results, read in place and without garbage. The next call that makes them replaces them. */
export interface List<Item> extends Iterable<Item> {
  /** The number of entries, removed ones included. */
  readonly count: number;
  /** The entry at `index`. Every call returns the same object. */
  at(index: number): Item;
  /** Visits the entries that are not removed, but all of an interest's events. `visit` may add and remove objects. */
  forEach(visit: (entry: Item) => void): void;
  /** Gives what `forEach` visits, each in an object of its own that is good until the list is replaced. */
  [Symbol.iterator](): IterableIterator<Item>;
}

/** @internal A list in WebAssembly memory. */
export class Records<Item extends Entry> implements List<Item>, IndexedResults<Item> {
  readonly iteratorResults: IteratorYieldResult<Item>[] = [];
  readonly #owner: Resource;
  readonly #makeEntry: () => Item;
  readonly #entry: Item;
  /** One for each index that an iterator has reached, so that `[...list]` is right and later loops make no more. */
  readonly #iteratorEntries: Item[] = [];
  readonly #stride: number;
  #items = 0;
  #count = 0;

  constructor(owner: Resource, makeEntry: () => Item, stride: number) {
    this.#owner = owner;
    this.#makeEntry = makeEntry;
    this.#entry = makeEntry();
    this.#stride = stride;
  }

  /** Refers to the array that a C struct of `items` and `count` describes. */
  load(address: number, offsets: { items: number; count: number }): this {
    return this.setRange(getI32(address + offsets.items), getI32(address + offsets.count));
  }

  /** Refers to the array at `items`. */
  setRange(items: number, count: number): this {
    this.#items = items;
    this.#count = count;
    return this;
  }

  clear(): void {
    this.#count = 0;
  }

  get count(): number {
    this.#owner.getAddress();
    return this.#count;
  }

  at(index: number): Item {
    if (index >>> 0 !== index || index >= this.count) {
      throw new RangeError(`heed: index: expected less than ${String(this.count)}, got ${String(index)}`);
    }
    return this.#seek(this.#entry, index);
  }

  forEach(visit: (entry: Item) => void): void {
    for (let i = 0; i < this.count; i++) {
      const entry = this.#seek(this.#entry, i);
      if (!this.shouldSkip(entry)) {
        visit(entry);
      }
    }
  }

  [Symbol.iterator](): IterableIterator<Item> {
    return new ResultIterator(this);
  }

  getItem(index: number): Item | undefined {
    if (index === this.#iteratorEntries.length) {
      this.#iteratorEntries.push(this.#makeEntry());
    }
    const entry = this.#seek(this.#iteratorEntries[index], index);
    return this.shouldSkip(entry) ? undefined : entry;
  }

  protected shouldSkip(entry: Item): boolean;
  protected shouldSkip(): boolean {
    return false;
  }

  #seek(entry: Item, index: number): Item {
    entry.address = this.#items + index * this.#stride;
    return entry;
  }
}

/** @internal A list whose loops skip the entries of objects that have been removed. */
export class FilteredRecords<Item extends Entry & { readonly isRemoved: boolean }> extends Records<Item> {
  protected override shouldSkip(entry: Item): boolean {
    return entry.isRemoved;
  }
}
