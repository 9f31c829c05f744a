/** Returns numbers from 0 up to 1. */
export type Random = () => number;

/** Seeded, so that every page load gets the same town and the same crowd. */
export function createRng(seed: number): Random {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[Math.floor(random() * items.length)];
}
