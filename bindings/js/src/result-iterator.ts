// The iterator for `for…of`. It is not a generator, which would allocate a result object for each item.

/** @internal Results that can be read by index. */
export interface IndexedResults<Item> {
  readonly count: number;
  /**
   * The return values of `next`, by index, which every iterator over these results reuses. V8 elides a new object only
   * if it inlines `next` into the caller's loop, and `next` with its callees exceeds the inlining budget.
   */
  readonly iteratorResults: IteratorYieldResult<Item>[];
  /** Returns the item at `index`, or undefined to skip it. */
  getItem(index: number): Item | undefined;
}

const DONE: IteratorReturnResult<undefined> = { done: true, value: undefined };

/** @internal Reads each item only when the loop reaches it, so the loop's body may add and remove objects. */
export class ResultIterator<Item> implements IterableIterator<Item> {
  readonly #results: IndexedResults<Item>;
  #index = 0;

  constructor(results: IndexedResults<Item>) {
    this.#results = results;
  }

  next(): IteratorResult<Item> {
    const results = this.#results;
    while (this.#index < results.count) {
      const index = this.#index++;
      const value = results.getItem(index);
      if (value !== undefined) {
        const result = (results.iteratorResults[index] ??= { done: false, value });
        result.value = value;
        return result;
      }
    }
    return DONE;
  }

  [Symbol.iterator](): this {
    return this;
  }
}
