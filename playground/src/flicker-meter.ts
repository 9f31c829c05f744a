const FLICKER_MS = 500;
const WINDOW_MS = 2000;

/** Counts changes of tier that undo the walker's last change within half a second. */
export class FlickerMeter {
  readonly #lastChanges = new Map<number, { atMs: number; fromTier: number }>();
  #flickerTimes: number[] = [];
  #nowMs = 0;

  get perSecond(): number {
    return Math.round((this.#flickerTimes.length * 1000) / WINDOW_MS);
  }

  advance(frameMs: number): void {
    this.#nowMs += frameMs;
    this.#flickerTimes = this.#flickerTimes.filter((atMs) => this.#nowMs - atMs < WINDOW_MS);
  }

  record(walker: number, fromTier: number, toTier: number): void {
    const last = this.#lastChanges.get(walker);
    if (last?.fromTier === toTier && this.#nowMs - last.atMs < FLICKER_MS) this.#flickerTimes.push(this.#nowMs);
    this.#lastChanges.set(walker, { atMs: this.#nowMs, fromTier });
  }
}
