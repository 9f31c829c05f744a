// Runs each benchmark in a process of its own, as a game has. An engine compiles for the first scene that it meets.
import { fork } from "node:child_process";
import { once } from "node:events";
import { init } from "heed";
import { benchmarkCalls } from "./calls.ts";
import { benchmarkCity } from "./city.ts";
import { benchmarkForest } from "./forest.ts";
import { benchmarkFrame, type FrameOptions } from "./frame.ts";
import type { Figures } from "./harness.ts";
import { benchmarkInstancedMesh2 } from "./vs-instanced-mesh2.ts";
import { benchmarkThree } from "./vs-three.ts";

type Benchmark = (title: string) => Figures | Promise<Figures>;

function makeFrameBenchmark(options: Partial<FrameOptions>): Benchmark {
  return (title) => benchmarkFrame(title, { count: 20_000, moverEvery: 50, ...options });
}

const benchmarks: Record<string, Benchmark> = {
  "js.frame.meshes_20k": makeFrameBenchmark({ hasSceneCuller: true }),
  "js.frame.meshes_20k.all_moving": makeFrameBenchmark({ moverEvery: 1, hasSceneCuller: true }),
  "js.frame.meshes_20k.point_light": makeFrameBenchmark({ hasShadows: true }),
  "js.frame.meshes_20k.static": makeFrameBenchmark({ staticBy: "setStatic" }),
  "js.frame.meshes_20k.static_flag": makeFrameBenchmark({ staticBy: "flag" }),
  "js.frame.meshes_20k.flat": makeFrameBenchmark({ isFlat: true }),
  "js.frame.meshes_20k.flat_spawning": makeFrameBenchmark({ isFlat: true, hasSpawns: true }),
  "js.frame.meshes_500": makeFrameBenchmark({ count: 500 }),
  "js.frame.meshes_500.static": makeFrameBenchmark({ count: 500, staticBy: "setStatic" }),
  "js.frame.city.static": (title) => benchmarkCity(title, 20_000),
  "js.frame.instances_50k": (title) => benchmarkForest(title, 50_000),
  "js.vs_three.100k": (title) => {
    const { zeroCopy, copied } = benchmarkThree(title, 100_000);
    return { [title]: zeroCopy, [`${title}.copied`]: copied };
  },
  "js.vs_instancedmesh2.200k": (title) => ({ [title]: benchmarkInstancedMesh2(title, 200_000) }),
  "js.calls.100": (title) => benchmarkCalls(title, 100),
  "js.calls.100k": (title) => benchmarkCalls(title, 100_000),
};

async function runInChildProcess(title: string): Promise<Figures> {
  const child = fork(import.meta.filename, [title]);
  let figures: Figures = {};
  child.on("message", (message: Figures) => (figures = message));
  const [exitCode] = (await once(child, "close")) as [number | null];
  if (exitCode !== 0) throw new Error(`${title} failed with exit code ${String(exitCode)}`);
  return figures;
}

const [, , selection = ""] = process.argv;
if (process.send) {
  await init();
  process.send(await benchmarks[selection](selection));
} else {
  const titles = Object.keys(benchmarks).filter((title) => new RegExp(selection).test(title));
  if (titles.length === 0) throw new Error(`no benchmark matches ${selection}`);
  const figures: Figures = {};
  for (const title of titles) {
    Object.assign(figures, await runInChildProcess(title));
  }
  console.log(
    JSON.stringify(figures, (_, value: unknown) => (typeof value === "number" ? Number(value.toFixed(2)) : value)),
  );
}
