import type { PerspectiveCamera } from "three";
import { setCameraPose } from "./field.ts";

/** By the name of the figure: ratios, or nanoseconds if the name ends in `_ns`. */
export type Figures = Record<string, number>;

const WARM_UP_FRAMES = 200;
const TIMED_FRAMES = 600;
export const FRAMES_PER_ROUND = 20;

/** On a busy machine, wall time would favour the side whose frames are too short to be interrupted. */
export function getCpuMicroseconds(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/**
 * The implementations alternate over the same frames, and `check` compares them after each round.
 * Prints and returns each one's median time for a frame, in microseconds. Work that is spread unevenly over frames
 * needs several `framesPerSample`, which makes it the median of their means.
 */
export function runBenchmark<Name extends string>(
  title: string,
  camera: PerspectiveCamera,
  implementations: Record<Name, () => void>,
  check: () => void,
  framesPerSample = 1,
): Record<Name, number> {
  const entries = Object.entries<() => void>(implementations).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }));
  for (let first = 0; first < WARM_UP_FRAMES + TIMED_FRAMES; first += FRAMES_PER_ROUND) {
    for (const { run, times } of entries) {
      for (let frame = first; frame < first + FRAMES_PER_ROUND; frame++) {
        setCameraPose(camera, frame);
        const start = getCpuMicroseconds();
        run();
        times.push(getCpuMicroseconds() - start);
      }
    }
    check();
  }
  const medians = entries.map(({ name, times }) => {
    const samples = new Float64Array(TIMED_FRAMES / framesPerSample);
    times
      .slice(WARM_UP_FRAMES)
      .forEach((time, i) => (samples[Math.floor(i / framesPerSample)] += time / framesPerSample));
    const median = samples.sort()[samples.length / 2];
    console.log(`${title}.${name}.median_us ${median.toFixed(1)}`);
    return [name, median];
  });
  return Object.fromEntries(medians) as Record<Name, number>;
}
