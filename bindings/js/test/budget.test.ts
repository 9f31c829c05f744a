import assert from "node:assert/strict";
import { test } from "node:test";
import { bandOf, Budget, GameChannel, Throttle, World, type Channel } from "heed";
import {
  assertRejected,
  bands,
  collect,
  growMemory,
  makeSphereAhead,
  packSpheresAhead,
  point,
  view,
} from "./fixtures.ts";

/** Two like channels that run band 0 in every frame, over objects at these distances in front of one view. */
function makeFixture(distances: number[], channel: Channel = {}) {
  const world = new World({ bands });
  const budget = new Budget(world);
  const ids = world.addSpheres(packSpheresAhead(...distances));
  const player = world.addView({ ...view, tags: 1 });
  budget.addChannel({ visibleTiers: [0], ...channel });
  budget.addChannel({ visibleTiers: [0], ...channel });
  budget.add(ids);
  world.update();
  const dispose = () => {
    budget.dispose();
    world.dispose();
  };
  return { world, budget, ids, player, [Symbol.dispose]: dispose };
}

const crowd = Array.from({ length: 20 }, () => 5);
const stretchableTiers = [{ everyFrames: 1, maxStretch: 100 }, {}];

test("a paused channel has no ticks, and no time passes for it", () => {
  using scene = makeFixture([5]);
  const { budget, ids } = scene;
  const elapsed = (frameMs: number) => {
    budget.update(frameMs);
    return [0, 1].map((channel) => collect(budget.getTicks(channel), (tick) => tick.elapsedMs));
  };
  elapsed(1);
  budget.setPaused(true, 1);
  assert.deepEqual([elapsed(2), budget.explain(1, ids[0]).isPaused], [[[2], []], true]);
  budget.setPaused(true);
  assert.deepEqual(elapsed(3), [[], []]);
  budget.setPaused(false);
  assert.deepEqual(elapsed(4), [[4], [4]]);
  assertRejected("NO_SUCH_CHANNEL", () => budget.setPaused(true, 2));
});

test("dwell goes by real time and ticks by game time, and a snap skips the dwell", () => {
  using scene = makeFixture([5, 6], { minDwellMs: 1000 });
  const { world, budget, ids } = scene;
  const ticks = budget.getTicks(0);
  budget.update(16);
  world.move(ids[0], makeSphereAhead(30));
  world.update();
  assert.equal(budget.updateWithRealTime(5000, 10).count, 0);
  assert.deepEqual([ticks.at(0).elapsedMs, budget.explain(0, ids[0]).rule], [5000, "dwell"]);
  assert.equal(budget.updateWithRealTime(1, 2000).count, 2);
  assert.deepEqual([ticks.count, ticks.at(0).elapsedMs], [1, 1]);

  const getTierAtDistance = (distance: number) => {
    world.move(ids[0], makeSphereAhead(distance));
    world.update();
    budget.update(16);
    return budget.getTier(0, ids[0]);
  };
  assert.deepEqual([getTierAtDistance(5), getTierAtDistance(30)], [0, 0]);
  budget.snap();
  assert.equal(getTierAtDistance(30), 1);
});

test("channels share a cap by weight, at the cost reported for a tier", () => {
  using scene = makeFixture(crowd, { tiers: stretchableTiers, sharedCapWeight: 1 });
  const { budget } = scene;
  budget.setChannel(0, { sharedCapWeight: 3 });
  assert.equal(budget.getChannel(0).sharedCapWeight, 3);
  budget.setSharedCap(8);
  const totals = [0, 0];
  for (let frame = 0; frame < 40; frame++) {
    budget.update(16);
    for (const channel of [0, 1]) {
      const { count } = budget.getTicks(channel);
      budget.reportTier(channel, 0, count);
      totals[channel] += frame < 20 ? 0 : count;
    }
  }
  assert.ok(Math.abs(totals[0] - 120) <= 20 && Math.abs(totals[1] - 40) <= 10, totals.join());
  assert.ok(totals[0] + totals[1] <= 160);
  budget.setSharedCap(0);
  budget.update(16);
  assert.equal(budget.getTicks(1).count, 20);
});

test("a cap stretches a soft floor and not an ordinary one, and both are read back", () => {
  using scene = makeFixture(crowd, { tiers: stretchableTiers, visibleTiers: [], cap: { maxTicks: 5 } });
  const { budget, ids } = scene;
  budget.setFloor(ids, 0, { channel: 0, isSoft: true });
  budget.setFloor(ids, 0, { channel: 1, durationMs: 100 });
  const none = { lastingTier: null, isLastingSoft: false, timedTier: null, isTimedSoft: false, remainingMs: 0 };
  assert.deepEqual(budget.getFloors(0, ids[0]), { ...none, lastingTier: 0, isLastingSoft: true });
  assert.deepEqual(budget.getFloors(1, ids[0]), { ...none, timedTier: 0, remainingMs: 100 });
  budget.update(16);
  budget.update(16);
  assert.deepEqual([budget.getTicks(0).count, budget.getTicks(1).count], [5, 20]);
  assert.ok(ids.some((id) => budget.explain(0, id).isStretched));
  budget.setFloor(ids[0], null, { durationMs: 5 });
  budget.setFloor(ids[0], 0, { durationMs: 5, isSoft: true });
  assert.deepEqual(budget.getFloors(1, ids[0]), { ...none, timedTier: 0, isTimedSoft: true, remainingMs: 5 });
});

test("a member follows its leader in some channels only", () => {
  using scene = makeFixture([5, 30]);
  const { budget, ids } = scene;
  const [leader, follower] = ids;
  budget.setLeader(follower, leader, 1 << 1);
  budget.update(16);
  assert.deepEqual([budget.getTier(0, follower), budget.getTier(1, follower)], [1, 0]);
  assert.deepEqual([budget.getLeader(follower), budget.explain(1, follower).rule], [{ leader, channelMask: 2 }, "set"]);
  budget.setLeader(follower, leader);
  assert.equal(budget.getLeader(follower).channelMask, 0xffffffff);
  assert.deepEqual(budget.getLeader(leader), { leader: 0, channelMask: 0 });
});

test("a channel picks its views by tag, and explains a tier", () => {
  using scene = makeFixture([30], { tiers: [{ everyFrames: 1 }, { everyMs: 100 }, {}], visibleTiers: [0, 1] });
  const { world, budget, ids, player } = scene;
  const drone = world.addView({ ...view, reference: point(0, 0, -30), tags: 2 ** 31 });
  budget.setChannel(1, { viewTags: 1 });
  assert.equal(budget.getChannel(1).viewTags, 1);
  world.update();
  budget.update(16);
  const [any, tagged] = [budget.explain(0, ids[0]), budget.explain(1, ids[0])];
  assert.deepEqual([any.view, any.tier, any.nextTickFrames, any.nextTickMs], [drone, 0, 1, 0]);
  assert.deepEqual([tagged.view, tagged.tier, bandOf(tagged.state), tagged.rule], [player, 1, 1, "none"]);
  assert.ok(tagged.nextTickMs > 0 && tagged.nextTickMs <= 100);
  budget.setFloor(ids, 0);
  budget.update(16);
  const { rule, text, earnedTier, tier } = budget.explain(1, ids[0]);
  assert.deepEqual([rule, text, earnedTier, tier], ["floor", "its floor lifts it", 1, 0]);
  assertRejected("NOT_A_MEMBER", () => budget.explain(0, world.add(makeSphereAhead(5))));
});

test("a throttle ticks agents by index, at rates that follow the view", () => {
  using throttle = new Throttle();
  const spheres = packSpheresAhead(5, 40, 90, -40);
  assert.ok(throttle.update(view, spheres, 16).count > 0);
  const tickCounts = [0, 0, 0, 0];
  for (let frame = 0; frame < 16; frame++) {
    if (frame === 3) growMemory();
    throttle.update(null, spheres, 16);
    throttle.getTicks(GameChannel.animation).forEach((tick) => tickCounts[tick.userData]++);
  }
  assert.deepEqual(tickCounts, [16, 8, 4, 0]);
  assert.equal(throttle.world.explain(throttle.getObjectId(3), throttle.viewId).isVisible, false);
  assert.deepEqual([throttle.getObjectId(4), throttle.invalidCount], [0, 0]);
  throttle.update(null, [...spheres, NaN, 0, 0, 1], 16);
  assert.equal(throttle.invalidCount, 1);
  assert.throws(() => throttle.update({ ...view, margin: -1 }, spheres, 16), /view.margin = -1/);
  assert.throws(() => throttle.update(view, spheres, 16, 5), /expected >= 20, got 16/);
});

test("a throttle follows a swap-back erase while its ticks are read, and owns its world and budget", () => {
  const throttle = new Throttle({ bands, capacity: 3 });
  throttle.update(view, packSpheresAhead(3, 4, 5), 16);
  const [ticks, movedId] = [throttle.getTicks(GameChannel.animation), throttle.getObjectId(2)];
  throttle.eraseSwapBack(0, 3);
  assert.deepEqual(collect(ticks, (tick) => tick.userData).sort(), [0, 1]);
  assert.equal(throttle.getObjectId(0), movedId);
  assertRejected("INDEX_OUT_OF_RANGE", () => throttle.eraseSwapBack(2, 2));
  throttle.world.dispose();
  throttle.budget.dispose();
  assert.equal(throttle.budget.getStats().memberCount, 2);
  throttle.dispose();
  for (const use of [() => ticks.count, () => throttle.world.query({}), () => throttle.world.occluders.getStats()]) {
    assert.throws(use, /has been disposed/);
  }
});
