// What a frame took with heed and without, each as last measured on this crowd.
import type { Settings } from "./policy.ts";

export interface Timing {
  /** In the order of the plot's phases. */
  phaseMs: number[];
  /** Since the last frame. Unlike the phases, it includes any wait for the GPU and the display. */
  intervalMs: number;
}

const AVERAGED_FRAME_COUNT = 30;
/** The first frames after a switch compile shaders and fill buffers, which would count against either side. */
const WARM_UP_FRAME_COUNT = 3;

function average(frames: Timing[]): Timing | undefined {
  if (frames.length === 0) return undefined;
  const mean = (read: (frame: Timing) => number): number =>
    frames.reduce((sum, frame) => sum + read(frame), 0) / frames.length;
  return {
    phaseMs: frames[0].phaseMs.map((_, phase) => mean(({ phaseMs }) => phaseMs[phase])),
    intervalMs: mean(({ intervalMs }) => intervalMs),
  };
}

export class Comparison {
  #withHeed: Timing[] = [];
  #withoutHeed: Timing[] = [];
  #settings: Settings | undefined;
  #framesSinceSwitch = 0;

  get withHeed(): Timing | undefined {
    return average(this.#withHeed);
  }

  get withoutHeed(): Timing | undefined {
    return average(this.#withoutHeed);
  }

  add(frame: Timing, settings: Settings): void {
    const isNewCrowd = settings.walkerCount !== this.#settings?.walkerCount;
    if (isNewCrowd) [this.#withHeed, this.#withoutHeed] = [[], []];
    if (isNewCrowd || settings.heed !== this.#settings?.heed) this.#framesSinceSwitch = 0;
    this.#settings = settings;
    if (++this.#framesSinceSwitch <= WARM_UP_FRAME_COUNT) return;
    const frames = settings.heed ? this.#withHeed : this.#withoutHeed;
    if (frames.push(frame) > AVERAGED_FRAME_COUNT) frames.shift();
  }
}
