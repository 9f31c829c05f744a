import assert from "node:assert/strict";
import { test } from "node:test";
import { Budget, Culler, DetailList, Group, Interest, Scheduler, World, type List } from "heed";
import { bands, collect, growMemory, packSpheresAhead, view } from "./fixtures.ts";

/** Spreading comes before reading, so it fails if entries share an object. */
function assertIterates<Item>(list: List<Item>, read: (item: Item) => number): void {
  const visited = collect(list, read);
  assert.ok(new Set(visited).size > 1);
  assert.deepEqual([...list].map(read), visited);
}

test("every kind of result can be iterated", () => {
  using world = new World({ bands });
  using budget = new Budget(world);
  using interest = new Interest(world);
  using group = new Group();
  using scheduler = new Scheduler();
  using culler = new Culler();
  using draws = new DetailList({ tables: [{ sizes: [0.15, 0] }] });
  const spheres = packSpheresAhead(5, 6, 8);
  const ids = world.addSpheres(spheres);
  const player = world.addView(view, { hasEvents: true });
  const [client] = [interest.addObserver(), interest.addObserver()];
  const channel = budget.addChannel({ visibleTiers: [0] });
  budget.add(ids);
  interest.setPayload(ids, 1);
  scheduler.add({ everyFrames: 1 });
  scheduler.add({ everyFrames: 1 });

  const lists: List<{ id: number }>[] = [
    world.update(),
    world.getViewEvents(player),
    interest.update(),
    interest.getObserverEvents(client),
    interest.listObservers(ids[0]),
    interest.pickSends(client, 100),
    budget.update(16),
    budget.getTicks(channel),
    scheduler.update(16),
  ];
  for (const list of lists) {
    assertIterates(list, (entry) => entry.id);
  }
  assertIterates(group.update(view, spheres), (event) => event.index);
  assertIterates(culler.cullToDraws(view, { spheres, tableIndices: 0 }, draws), (batch) => batch.level);
  for (const matches of [world.query({}), interest.query(client)]) {
    assert.deepEqual(new Set(matches), new Set(ids));
  }
  assert.deepEqual([...world.update()], []);
});

test("a loop skips what its body removes, may be nested, and outlives growth", () => {
  const world = new World();
  const [first, second, third] = world.addSpheres(packSpheresAhead(5, 6, 7));
  world.addView(view);
  const events = world.update();
  const pairs: number[][] = [];
  for (const outer of events) {
    if (outer.id === first) {
      world.remove(second);
      growMemory();
    }
    for (const inner of events) pairs.push([outer.id, inner.id]);
  }
  assert.deepEqual(
    pairs,
    [first, third].flatMap((outer) => [first, third].map((inner) => [outer, inner])),
  );
  world.dispose();
  assert.throws(() => [...events], /has been disposed/);
});

test("a loop gives an interest's events for removed objects", () => {
  using world = new World({ bands });
  using interest = new Interest(world);
  const ids = world.addSpheres(packSpheresAhead(5));
  interest.addObserver();
  interest.update();
  world.remove(ids);
  assert.deepEqual(
    Array.from(interest.update(), (event) => [event.change, event.isRemoved]),
    [["left", true]],
  );
});

test("the results of next() stay valid after later calls", () => {
  using world = new World();
  const ids = world.addSpheres(packSpheresAhead(5, 6));
  const events = world.update()[Symbol.iterator]();
  const matches = world.query({})[Symbol.iterator]();
  const eventResults = [events.next(), events.next(), events.next()];
  const matchResults = [matches.next(), matches.next(), matches.next()];
  assert.deepEqual(
    eventResults.map((result) => (result.done ? 0 : result.value.id)),
    [...ids, 0],
  );
  assert.deepEqual(new Set(matchResults.map((result) => (result.done ? 0 : result.value))), new Set([...ids, 0]));
});
