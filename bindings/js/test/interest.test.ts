import assert from "node:assert/strict";
import { test } from "node:test";
import { Budget, Interest, slotOf, World, type InterestEvent, type List, type Matches } from "heed";
import { makeSphereAhead, assertRejected, bands, collect, growMemory, packSpheresAhead, point } from "./fixtures.ts";

const getChanges = (events: List<InterestEvent>) => collect(events, (event) => [event.userData, event.change]);
const getUserData = (found: Matches) => Array.from({ length: found.count }, (_, i) => found.userData(i)).sort();

function tick(world: World, interest: Interest): List<InterestEvent> {
  world.update();
  return interest.update();
}

test("objects enter, change band and leave, even when they are removed", () => {
  using world = new World({ bands });
  using interest = new Interest(world, { observerCapacity: 2, pairCapacity: 8, eventCapacity: 8 });
  const ids = world.addSpheres(packSpheresAhead(5, 30, 80), { userData: [10, 11, 12] });
  const far = interest.addObserver({ position: point(0, 0, -100) });
  const near = interest.addObserver();
  assert.deepEqual(
    collect(tick(world, interest), (e) => [e.observerSlot, e.id, e.slot, e.change, e.previousBand, e.band]),
    [
      [slotOf(far), ids[2], slotOf(ids[2]), "entered", 2, 1],
      [slotOf(near), ids[0], slotOf(ids[0]), "entered", 2, 0],
      [slotOf(near), ids[1], slotOf(ids[1]), "entered", 2, 1],
    ],
  );
  const { observerCount, pairCount, eventCount } = interest.getStats();
  assert.deepEqual([observerCount, pairCount, eventCount], [2, 3, 3]);
  const own = interest.getObserverEvents(far);
  assert.deepEqual(getChanges(own), [[12, "entered"]]);

  world.move(ids[0], makeSphereAhead(20));
  world.remove(ids[1]);
  interest.removeObserver(far);
  assert.deepEqual(
    collect(tick(world, interest), (event) => [event.userData, event.change, event.isRemoved]),
    [
      [12, "left", false],
      [10, "changedBand", false],
      [11, "left", true],
    ],
  );
  assert.equal(own.count, 0);
  assert.deepEqual(getChanges(interest.getObserverEvents(far)), [[12, "left"]]);
  assertRejected("NO_SUCH_OBSERVER", () => interest.query(far));
});

test("an observer follows a target or is moved, and keeps its settings", () => {
  using world = new World({ bands });
  using interest = new Interest(world);
  const avatar = world.add({ center: point(0, 500, -200), radius: 1 }, { userData: 0, layers: 2 });
  world.addSpheres(packSpheresAhead(280, 5), { userData: [1, 2] });
  const settings = { target: avatar, layers: 1, distanceScale: 0.5, ignoreAxis: "y", countsForBudgets: false } as const;
  const client = interest.addObserver(settings);
  assert.deepEqual(getChanges(tick(world, interest)), [[1, "entered"]]);
  assert.deepEqual(interest.getObserver(client), {
    ...settings,
    position: point(0, 500, -200),
    instance: 0,
    maxObjects: 0,
  });
  interest.moveObservers([client], [0, 0, 3]);
  tick(world, interest);
  assert.deepEqual([getUserData(interest.query(client)), interest.getObserver(client).target], [[2], 0]);
  interest.setObserver(client, { target: avatar });
  tick(world, interest);
  assert.deepEqual(getUserData(interest.query(client)), [0]);
  assert.equal(interest.getObserver(client).ignoreAxis, "none");
  assertRejected("NOT_FINITE", () => interest.moveObservers([client], [0, NaN, 0]));
  assert.throws(() => interest.moveObservers([client], [0, 0]), RangeError);
  assert.throws(() => interest.addObserver({ target: 0.5 }), RangeError);
});

test("pins and links reach beyond the range, and sets are read both ways", () => {
  using world = new World({ bands });
  using interest = new Interest(world);
  const [horse, , rider, inventory] = world.addSpheres(packSpheresAhead(5, 30, 300, 400), { userData: [0, 1, 2, 3] });
  world.setLayers(horse, 3);
  const [owner, other] = [interest.addObserver(), interest.addObserver({ position: point(0, 0, 20) })];
  interest.setPinned(owner, inventory, true);
  interest.setLink(rider, horse);
  tick(world, interest);
  assert.deepEqual(getUserData(interest.query(owner)), [0, 1, 2, 3]);
  assert.deepEqual(getUserData(interest.query(owner, { minBand: 1, maxBand: 1 })), [1]);
  assert.deepEqual(getUserData(interest.query(owner, { layers: 2 })), [0]);
  const getObservers = (id: number, maxBand?: number) => collect(interest.listObservers(id, maxBand), (o) => o.id);
  assert.deepEqual([getObservers(rider), getObservers(horse, 0)], [[owner, other], [owner]]);
  assert.deepEqual([getObservers(inventory), interest.listObservers(horse).at(1).slot], [[owner], slotOf(other)]);
  interest.setPinned(owner, [inventory], false);
  interest.setLink([rider], null);
  tick(world, interest);
  assert.deepEqual(getUserData(interest.query(owner)), [0, 1]);
});

test("sends fit the packet, and the most urgent go first", () => {
  using world = new World({ bands });
  using interest = new Interest(world);
  const ids = world.addSpheres(packSpheresAhead(5, 20, 40, 45), { userData: [0, 1, 2, 3] });
  const client = interest.addObserver();
  interest.setPayload(ids.subarray(0, 3), 40);
  const pick = (maxBytes: number, maxCount?: number) =>
    collect(interest.pickSends(client, maxBytes, maxCount), (send) => [send.userData, send.bytes, send.isFirst]);
  tick(world, interest);
  assert.deepEqual(pick(100), [
    [0, 40, true],
    [1, 40, true],
  ]);
  assert.deepEqual([pick(100), pick(100)], [[[2, 40, true]], []]);
  interest.setPayload([ids[0], ids[2]], [10, 20], { weight: [1, 100] });
  tick(world, interest);
  assert.deepEqual(pick(1000, 1), [[2, 20, false]]);
  const send = interest.pickSends(client, 1000).at(1);
  assert.deepEqual([send.id, send.slot, send.band], [ids[1], slotOf(ids[1]), 1]);
  const [late] = world.addSpheres(packSpheresAhead(5));
  interest.setPayload(late, 10, { firstBytes: 90 });
  tick(world, interest);
  assert.equal(interest.pickSends(client, 1000).at(0).bytes, 90);
  interest.removeObserver(client);
  assert.deepEqual(
    collect(interest.update(), (event) => event.wasSent && !event.isRemoved),
    [true, true, true, false, true],
  );
  assertRejected("WEIGHT", () => interest.setPayload(ids, 1, { weight: -1 }));
  assert.throws(() => interest.setPayload(ids, [1]), RangeError);
  assert.throws(() => interest.setPayload(ids, -1), RangeError);
});

test("observers wake a budget's members by their tags, and its leaders are links if asked", () => {
  using world = new World({ bands });
  using budget = new Budget(world, { sleepWithoutViews: true });
  using interest = new Interest(world, { tags: 2, useBudgetLeaders: true });
  using unlinked = new Interest(world);
  const tiers = { visibleTiers: [0], hiddenTiers: [0] };
  const channels = [budget.addChannel({ ...tiers, viewTags: 2 }), budget.addChannel({ ...tiers, viewTags: 4 })];
  const ids = world.addSpheres(packSpheresAhead(5, 300));
  budget.add(ids);
  budget.setLeader(ids[1], ids[0]);
  interest.addObserver();
  unlinked.addObserver();
  assert.deepEqual([tick(world, interest).count, unlinked.update().count], [2, 1]);
  budget.update(16);
  assert.deepEqual(
    channels.map((channel) => budget.getTier(channel, ids[0])),
    [0, 1],
  );
});

test("an interest's lists outlive growth and rejected calls, and its events outlive the world", () => {
  const world = new World({ bands });
  const interest = new Interest(world);
  const id = world.add(makeSphereAhead(5), { userData: 7 });
  const client = interest.addObserver();
  interest.setPayload(id, 8);
  const events = tick(world, interest);
  const [sends, observers, set] = [interest.pickSends(client, 100), interest.listObservers(id), interest.query(client)];
  // These make the next calls move their arrays before C rejects them.
  world.addSpheres(new Float32Array(4000));
  for (let i = 0; i < 100; i++) interest.addObserver();
  assertRejected("NO_SUCH_OBSERVER", () => interest.pickSends(0, 100));
  assertRejected("NO_SUCH_OBJECT", () => interest.listObservers(0));
  growMemory();
  assert.deepEqual([sends.at(0).id, observers.at(0).id, set.id(0)], [id, client, id]);

  world.dispose();
  const uses = [() => interest.update(), () => interest.query(client), () => interest.pickSends(client, 100)];
  for (const use of uses) {
    assertRejected("NO_WORLD", use);
  }
  assert.deepEqual(getChanges(events), [[7, "entered"]]);
  interest.dispose();
  for (const use of [...uses, () => events.count, () => sends.count, () => set.slots, () => new Interest(world)]) {
    assert.throws(use, /has been disposed/);
  }
});

const pickUserData = (interest: Interest, client: number, maxCount?: number) =>
  collect(interest.pickSends(client, 1000, maxCount), (send) => send.userData).sort();

test("instances, hidden objects and maxObjects restrict a set", () => {
  using world = new World({ bands });
  using interest = new Interest(world);
  const ids = world.addSpheres(packSpheresAhead(5, 15, 25, 35), { userData: [0, 1, 2, 3] });
  interest.setInstance(ids, 7);
  interest.setInstance([ids[0], ids[3]], [2 ** 32 - 1, 7]);
  const clients = [{}, { instance: 7 }, { instance: 7, maxObjects: 2 }, { target: ids[0] }].map((observer) =>
    interest.addObserver(observer),
  );
  const getSets = () => {
    tick(world, interest);
    return clients.map((client) => getUserData(interest.query(client)));
  };
  assert.deepEqual(getSets(), [[], [1, 2, 3], [1, 2], [0]]);
  assert.equal(interest.getObserver(clients[2]).maxObjects, 2);
  assert.equal(interest.getObserver(clients[3]).instance, 2 ** 32 - 1);
  interest.setPinned(clients[1], ids[2], true);
  interest.setHidden(clients[1], [ids[1], ids[2]], true);
  assert.deepEqual(getSets(), [[], [3], [1, 2], [0]]);
  interest.setHidden(clients[1], ids[1], false);
  assert.deepEqual(getSets()[1], [1, 3]);

  assert.throws(() => interest.setInstance(ids, [0, 0, -1, 0]), /instance\[2\]: expected .* got -1/);
  assert.throws(() => interest.setInstance(ids, [0]), RangeError);
  assert.throws(() => interest.addObserver({ maxObjects: 0.5 }), /maxObjects: expected .* got 0.5/);
  assert.throws(() => interest.setInstance([ids[0], 0], 1), { code: "NO_SUCH_OBJECT", index: 1 });
  assert.throws(() => interest.setHidden(clients[0], [ids[0], 0], true), { code: "NO_SUCH_OBJECT", index: 1 });
  assertRejected("NO_SUCH_OBSERVER", () => interest.setHidden(0, ids, true));
});

test("with trackChanges, only marked objects get updates", () => {
  using world = new World({ bands });
  using interest = new Interest(world, { trackChanges: true });
  const ids = world.addSpheres(packSpheresAhead(5, 15, 25), { userData: [0, 1, 2] });
  const client = interest.addObserver();
  interest.setPayload(ids, 10);
  const pickNextTick = () => {
    tick(world, interest);
    return pickUserData(interest, client);
  };
  assert.deepEqual([pickNextTick(), pickNextTick()], [[0, 1, 2], []]);
  interest.markChanged(ids[2]);
  interest.markChanged(ids, 1);
  assert.deepEqual([pickNextTick(), pickNextTick()], [[0, 2], []]);
  assert.throws(() => interest.markChanged([ids[0], 0]), { code: "NO_SUCH_OBJECT", index: 1 });
  assert.throws(() => interest.markChanged(ids, 4), RangeError);
});

test("minInterval delays updates, and not the first send", () => {
  using world = new World({ bands });
  using interest = new Interest(world);
  const ids = world.addSpheres(packSpheresAhead(5, 15), { userData: [0, 1] });
  const client = interest.addObserver();
  interest.setPayload(ids, 10, { minInterval: [1, 3] });
  const packets = Array.from({ length: 5 }, () => {
    tick(world, interest);
    return pickUserData(interest, client);
  });
  assert.deepEqual(packets, [[0, 1], [0], [0], [0, 1], [0]]);
  assert.throws(() => interest.setPayload(ids, 10, { minInterval: -1 }), /minInterval: expected .* got -1/);
  assert.throws(() => interest.setPayload(ids, 10, { minInterval: [1] }), RangeError);
});

test("weights change one observer's priorities", () => {
  using world = new World({ bands });
  using interest = new Interest(world);
  const ids = world.addSpheres(packSpheresAhead(5, 20, 40), { userData: [0, 1, 2] });
  const clients = [interest.addObserver(), interest.addObserver(), interest.addObserver()];
  interest.setPayload(ids, 10);
  tick(world, interest);
  for (const client of clients) interest.pickSends(client, 1000);
  interest.setWeight(clients[1], ids, [1, 1, 100]);
  interest.setWeight(clients[2], [ids[2], ids[0]], 0.01);
  tick(world, interest);
  assert.deepEqual(
    clients.map((client) => pickUserData(interest, client, 1)),
    [[0], [2], [1]],
  );
  assert.throws(() => interest.setWeight(clients[0], ids, [1, 2000, 1]), { index: 1, message: /weight\[1\] = 2000$/ });
  assert.throws(() => interest.setWeight(clients[0], ids, -1), { code: "WEIGHT", message: /weight = -1$/ });
});

test("requeued sends are picked again, as first sends if they were", () => {
  using world = new World({ bands });
  using interest = new Interest(world);
  const ids = world.addSpheres(packSpheresAhead(5, 15, 25), { userData: [0, 1, 2] });
  const client = interest.addObserver();
  interest.setPayload(ids, 10, { firstBytes: 90 });
  const pick = () => collect(interest.pickSends(client, 1000), (send) => [send.userData, send.bytes]).sort();
  tick(world, interest);
  assert.deepEqual([pick().length, pick()], [3, []]);
  interest.requeueSends(client, ids, new Uint8Array([1, 0]), 2);
  assert.deepEqual(pick(), [
    [0, 90],
    [1, 10],
  ]);
  interest.requeueSends(client, ids[2], true);
  assert.deepEqual(pick(), [[2, 90]]);
  world.remove(ids[0]);
  tick(world, interest);
  assert.equal(pick().length, 2);
  interest.requeueSends(client, [ids[0], ids[1]], false);
  assert.deepEqual(pick(), [[1, 10]]);
  assert.throws(() => interest.requeueSends(client, ids, [true]), RangeError);
  assertRejected("NO_SUCH_OBSERVER", () => interest.requeueSends(0, ids, true));
});
