import assert from "node:assert/strict";
import { test } from "node:test";
import { Budget, GameChannel, Queue, Scheduler, World } from "heed";
import { assertRejected, bands, collect, packSpheresAhead, view } from "./fixtures.ts";

test("a scheduler spreads tasks and loses no time", () => {
  using scheduler = new Scheduler();
  const ids = scheduler.addMany({ everyFrames: 4 }, 8);
  for (let frame = 0; frame < 4; frame++) {
    assert.deepEqual(
      collect(scheduler.update(2500.5), (tick) => tick.isFirst),
      [true, true],
    );
  }
  assert.deepEqual(
    collect(scheduler.update(2500.5), (tick) => tick.elapsedMs),
    [10002, 10002],
  );
  assert.equal(scheduler.getBlend(scheduler.ticks.at(0).id), 0);
  scheduler.setRate(ids, {});
  const task = scheduler.add({ everyMs: 10 }, 2 ** 40);
  assert.deepEqual(
    collect(scheduler.update(16), (tick) => [tick.id, tick.userData]),
    [[task, 2 ** 40]],
  );
  scheduler.remove(task);
  assert.equal(scheduler.ticks.at(0).isRemoved, true);
  assertRejected("TWO_PERIODS", () => scheduler.add({ everyMs: 1, everyFrames: 1 }));
  assertRejected("TIME_TOO_LONG", () => scheduler.update(Infinity));
  assert.throws(() => scheduler.update(NaN), RangeError);
});

test("caps hold in ticks and in time", () => {
  using scheduler = new Scheduler({ cap: { maxTicks: 5 } });
  scheduler.addMany({ everyFrames: 1, maxStretch: 100 }, 20);
  assert.equal(scheduler.update(16).count, 5);
  scheduler.report(5);
  scheduler.setCap({ maxMs: 3 });
  const { count } = scheduler.update(16);
  assert.ok(count >= 1 && count <= 3);
  assert.ok(scheduler.getStats().tickCostMs >= 1);
});

test("a queue gives items by priority, then in order", () => {
  using queue = new Queue();
  const ids = queue.pushMany([1, 2, 3, 4], [0, -5, 0, 0]);
  const urgent = queue.push(5, 9);
  queue.cancel(ids[2]);
  queue.setPriority(ids[3], 1);
  assert.deepEqual([queue.count, queue.hasAbove(8), queue.pull(), queue.hasAbove(8)], [4, true, 5, false]);
  assertRejected("NO_SUCH_ITEM", () => queue.cancel(urgent));
  assert.deepEqual([queue.flush(0), queue.flush(), queue.pull()], [[4, 1], [2], undefined]);
});

test("a budget gives tiers, with caps, floors and leaders", () => {
  using world = new World({ bands });
  using budget = new Budget(world);
  const tiers = [{ everyFrames: 1, maxMembers: 1 }, { everyFrames: 2 }, {}];
  const ik = budget.addChannel({ name: "ik", tiers, visibleTiers: [0, 1] });
  const ids = world.addSpheres(packSpheresAhead(3, 6, 30, -5), { userData: [0, 1, 2, 3] });
  world.addView(view);
  world.update();
  budget.add(ids);
  const transitions = collect(budget.update(16), (t) => [t.userData, t.channel, t.previousTier, t.tier]);
  assert.deepEqual(transitions.sort(), [
    [0, ik, 2, 0],
    [1, ik, 2, 1],
    [2, ik, 2, 1],
  ]);
  assert.deepEqual(collect(budget.getTicks(ik), (t) => (t.tier === 0 ? [t.id] : [])).flat(), [ids[0]]);
  assert.deepEqual(budget.getChannelStats(ik).memberCounts, [1, 2, 1]);

  const tierAfterUpdate = () => {
    budget.update(16);
    return budget.getTier(ik, ids[3]);
  };
  budget.setFloor(ids[3], 0);
  assert.equal(tierAfterUpdate(), 0);
  budget.setFloor(ids[3], null);
  assert.equal(tierAfterUpdate(), 2);
  budget.setLeader(ids[3], ids[2]);
  assert.equal(tierAfterUpdate(), 1);
  budget.remove(ids[3]);
  assert.equal(budget.has(ids[3]), false);
  assertRejected("NO_SUCH_CHANNEL", () => budget.getTicks(1));
  world.dispose();
  assertRejected("NO_WORLD", () => budget.update(16));
});

test("a preset's channel is retuned in part", () => {
  using world = new World();
  using budget = new Budget(world, { preset: "game" });
  const before = budget.getChannel(GameChannel.ai);
  assert.deepEqual(
    before.tiers.map((tier) => tier.everyFrames),
    [1, 4, 16, 0],
  );
  const changes = { cap: { maxMs: 1.5, maxTicks: 9 }, maxOffMs: Infinity, minDwellMs: 20, maxTransitions: 4 };
  budget.setChannel(GameChannel.ai, changes);
  assert.deepEqual(budget.getChannel(GameChannel.ai), { ...before, ...changes });
  assertRejected("CHANNEL_NAME", () => budget.addChannel({ name: "x".repeat(32) }));
});

test("the game preset links its channels, and a link can be removed", () => {
  using world = new World();
  using budget = new Budget(world, { preset: "game" });
  const { ticksWith, runsWith } = budget.getChannel(GameChannel.ik);
  assert.deepEqual([ticksWith, runsWith], [GameChannel.animation, null]);
  assert.equal(budget.getChannel(GameChannel.animation).runsWith, GameChannel.ai);
  assert.equal(budget.getChannel(GameChannel.ai).spreadsFirstTicks, true);
  assertRejected("CHANNEL_ORDER", () => budget.setChannel(GameChannel.animation, { ticksWith: GameChannel.ik }));
  budget.setChannel(GameChannel.ik, { ticksWith: null });
  assert.equal(budget.getChannel(GameChannel.ik).ticksWith, null);
});
