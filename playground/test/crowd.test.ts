import assert from "node:assert/strict";
import { test } from "node:test";
import { Crowd } from "../src/crowd.ts";
import { getDistance } from "../src/geometry.ts";
import { WALL_CLEARANCE } from "../src/steering.ts";
import { findObstacle } from "../src/town.ts";
import { assertAbove } from "./assertions.ts";

const WALKER_COUNT = 150;
const FRAME_SECONDS = 0.1;
const FRAME_COUNT = 1200;

/** Runs a crowd in which each walker ticks once in `periodFrames`. A stall is a stay within 1 m of one position. */
function simulateCrowd(periodFrames: number): { maxStallSeconds: number; wallContactFraction: number } {
  const crowd = new Crowd(WALKER_COUNT);
  const stalls = crowd.walkers.map(({ x, z }) => ({ x, z, startFrame: 0 }));
  let maxStallFrames = 0;
  let contactCount = 0;
  for (let frame = 0; frame < FRAME_COUNT; frame++) {
    crowd.move(FRAME_SECONDS);
    crowd.walkers.forEach((walker, index) => {
      const { x, z } = walker;
      assert.equal(findObstacle(x, z, WALL_CLEARANCE - 1e-6), undefined);
      if (findObstacle(x, z, WALL_CLEARANCE + 1e-6)) contactCount++;
      if (getDistance(walker, stalls[index]) > 1) stalls[index] = { x, z, startFrame: frame };
      maxStallFrames = Math.max(maxStallFrames, frame - stalls[index].startFrame);
      if ((frame + index) % periodFrames === 0) crowd.think(index, periodFrames * FRAME_SECONDS);
    });
  }
  return {
    maxStallSeconds: maxStallFrames * FRAME_SECONDS,
    wallContactFraction: contactCount / (WALKER_COUNT * FRAME_COUNT),
  };
}

test("walkers that tick often steer round walls, and seldom touch one", () => {
  const { maxStallSeconds, wallContactFraction } = simulateCrowd(2);
  assertAbove(3, maxStallSeconds);
  assertAbove(0.001, wallContactFraction);
});

// The Remote tier's period, and its longest wait under a cap.
for (const periodSeconds of [2, 32]) {
  test(`walkers that tick every ${String(periodSeconds)} s do not stall at walls`, () => {
    assertAbove(3, simulateCrowd(periodSeconds / FRAME_SECONDS).maxStallSeconds);
  });
}
