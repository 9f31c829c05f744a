import { test } from "node:test";
import { Budget, init, lookAt, World } from "heed";
import { Crowd } from "../src/crowd.ts";
import { makeBands, makeChannel, type Settings } from "../src/policy.ts";
import { assertAbove } from "./assertions.ts";

const TICK_COST_MS = 0.02;
const SETTINGS: Settings = {
  heed: true,
  occlusion: false,
  hysteresis: true,
  budget: true,
  freeze: false,
  tour: true,
  walkerCount: 20_000,
  bandScale: 1,
  capMs: 0.5,
};

/** More than any tier's longest wait. */
const FRAME_COUNT = 2000;

await init();

test("a cap of 0.5 ms holds in 99% of frames for 20,000 walkers while the camera turns", () => {
  using world = new World({ bands: makeBands(SETTINGS) });
  using budget = new Budget(world);
  const channel = budget.addChannel(makeChannel(SETTINGS));
  budget.add(
    world.addSpheres(Float32Array.from(new Crowd(SETTINGS.walkerCount).walkers.flatMap(({ x, z }) => [x, 1, z, 1]))),
  );
  const view = world.addView({});
  const lens = { position: { x: 0, y: 4, z: 0 }, fovY: 1, aspect: 2, near: 0.5, far: 420 };
  const frameCostsMs: number[] = [];
  for (let frame = 0; frame < FRAME_COUNT; frame++) {
    const target = { x: Math.sin(frame / 500), y: 4, z: Math.cos(frame / 500) };
    world.setView(view, { camera: lookAt({ ...lens, target }) });
    world.update();
    budget.update(1000 / 60);
    frameCostsMs.push(budget.getChannelStats(channel).tickCount * TICK_COST_MS);
    budget.report(channel, frameCostsMs[frame]);
  }
  assertAbove(FRAME_COUNT * 0.01, frameCostsMs.filter((costMs) => costMs > SETTINGS.capMs).length);
  assertAbove(FRAME_COUNT * 0.01, frameCostsMs.filter((costMs) => costMs < SETTINGS.capMs * 0.9).length);
});
