import type { InstancedMesh, Sphere } from "three";
import { DrawList, type Level } from "./draw-list.js";

/** The level of an instance that no list holds. */
export const HIDDEN = -1;

/** Moves instances between the draw lists of one view, so that a frame costs only what has changed. */
export class LevelLists {
  readonly lists: DrawList[];
  /** By instance: the list that holds it, and its index there. */
  readonly #levels: Int8Array;
  readonly #listIndices: Uint32Array;

  constructor(source: InstancedMesh, levels: readonly Level[], isShadow: boolean, bounds: Sphere) {
    const capacity = levels.length > 0 ? source.instanceMatrix.count : 0;
    this.lists = levels.map((level) => new DrawList(source, level, isShadow, bounds));
    this.#levels = new Int8Array(capacity).fill(HIDDEN);
    this.#listIndices = new Uint32Array(capacity);
  }

  getLevel(instance: number): number {
    return this.#levels.at(instance) ?? HIDDEN;
  }

  /** Puts the instance in the list for a band, or with `HIDDEN` in none. */
  assign(instance: number, band: number): void {
    const from = this.getLevel(instance);
    const to = Math.min(band, this.lists.length - 1);
    if (from === to) {
      return;
    }
    if (from !== HIDDEN) {
      const index = this.#listIndices[instance];
      this.#listIndices[this.lists[from].removeAt(index)] = index;
    }
    if (to !== HIDDEN) {
      this.#listIndices[instance] = this.lists[to].append(instance);
    }
    this.#levels[instance] = to;
  }

  clear(): void {
    this.#levels.fill(HIDDEN);
    this.lists.forEach((list) => list.clear());
  }
}
