import assert from "node:assert/strict";
import { test } from "node:test";
import { bandOf, slotOf, World, type Axis, type Matches, type View } from "heed";
import {
  makeSphereAhead,
  assertRejected,
  bands,
  camera,
  collect,
  offCorner,
  packSpheresAhead,
  point,
  view,
  wall,
} from "./fixtures.ts";

const getUserData = (found: Matches) => Array.from({ length: found.count }, (_, i) => found.userData(i));

test("objects keep their properties, and ids go stale", () => {
  using world = new World();
  const options = { layers: 2 ** 31, distanceScale: 2, userData: 2 ** 53 - 1, isStatic: true, isAlwaysVisible: false };
  const id = world.add(makeSphereAhead(5), options);
  assert.deepEqual(world.get(id), { bounds: makeSphereAhead(5), ...options });
  world.move(id, wall);
  world.setLayers(id, 4);
  world.setDistanceScale(id, 3);
  world.setUserData([id], [8]);
  world.setFlags(id, { isAlwaysVisible: true });
  const changed = { bounds: wall, layers: 4, distanceScale: 3, userData: 8, isStatic: false, isAlwaysVisible: true };
  assert.deepEqual(world.get(id), changed);

  world.remove(id);
  const next = world.add(wall);
  assert.equal(slotOf(next), slotOf(id));
  assert.deepEqual([world.has(id), world.has(next)], [false, true]);
  assertRejected("NO_SUCH_OBJECT", () => world.remove([next, id]));
  assertRejected("NOT_FINITE", () => world.add(makeSphereAhead(NaN)));
  assert.throws(() => world.remove(next + 0.5), RangeError);
  assert.equal(world.getStats().objectCount, 1);
});

test("views have events of their own, and combine", () => {
  using world = new World({ bands });
  const ids = world.addSpheres(packSpheresAhead(5, -30), { userData: [7, 8] });
  const front = world.addView(view, { hasEvents: true });
  const back = world.addView({ camera: { ...camera, forward: point(0, 0, 1) } });
  assert.deepEqual(
    collect(world.update(), (e) => [e.id, e.userData, e.isVisible]),
    [
      [ids[0], 7, true],
      [ids[1], 8, true],
    ],
  );
  const frontEvents = world.getViewEvents(front);
  assert.deepEqual(
    collect(frontEvents, (e) => e.isVisible),
    [true, false],
  );
  assertRejected("NO_VIEW_EVENTS", () => world.getViewEvents(back));

  world.removeView(back);
  world.moveSpheres(ids, packSpheresAhead(70), 1);
  assert.deepEqual(
    collect(world.update(), (e) => [e.band, e.becameHidden]),
    [
      [2, false],
      [1, true],
    ],
  );
  assert.equal(frontEvents.count, 1);
  assert.deepEqual(Array.from(world.getStates(ids), bandOf), [2, 1]);
  assert.deepEqual(world.listViews(), [front]);
  assert.equal(world.explain(ids[1], front).cause, "plane");
  assert.equal(world.getViewStats(front).culledByPlanes, 1);
  world.removeView(front);
  assert.equal(frontEvents.count, 0);
});

test("objects may be removed while events are read", () => {
  using world = new World();
  const ids = world.addSpheres(packSpheresAhead(1, 2, 3));
  const seen = collect(world.update(), (event) => {
    if (event.id === ids[0]) world.remove(ids[1]);
    return event.slot;
  });
  assert.deepEqual(seen, [0, 2]);
});

test("queries go by state, band, layer and region", () => {
  using world = new World({ bands });
  assert.equal(world.query({}).count, 0);
  const ids = world.addSpheres(packSpheresAhead(70, -5, 5, 30), { userData: [0, 1, 2, 3] });
  world.setLayers(ids[3], 2);
  world.addView(view);
  world.optimize();
  world.update();
  const hidden = world.query({ visible: false });
  assert.deepEqual([hidden.count, hidden.id(0), hidden.slots[0]], [1, ids[1], slotOf(ids[1])]);
  assert.throws(() => hidden.id(1), RangeError);
  const sorted = world.queryByBand({ visible: true });
  assert.deepEqual([getUserData(sorted), sorted.bandStart(2)], [[2, 3, 0], 2]);
  assert.deepEqual(getUserData(world.query({ layers: 2 })), [3]);
  assert.deepEqual(getUserData(world.queryBounds(makeSphereAhead(69))), [0]);
  assert.equal(world.queryBounds(wall).count, 0);
  assert.deepEqual(getUserData(world.queryFrustum(camera, 1)).sort(), [0, 2]);
  world.shift(point(0, 0, 5));
  assert.deepEqual(Array.from(world.getDistances(ids, point(0, 0, 0))), [64, 9, 0, 24]);
});

test("rows move objects without their ids", () => {
  using world = new World();
  const ids = world.addSpheres(packSpheresAhead(1, 2, 3));
  const box = world.add({ min: point(0, 0, 0), max: point(1, 1, 1) });
  const getBounds = () => Array.from(ids, (id) => world.get(id).bounds);
  world.setRows(10, [ids[2], 0, ids[0], box]);
  world.moveSphereRows(10, packSpheresAhead(7, 8, 9));
  world.moveBoxRows(13, [-50, -50, -21, 50, 50, -20]);
  assert.deepEqual(
    [getBounds(), world.get(box).bounds],
    [[makeSphereAhead(9), makeSphereAhead(2), makeSphereAhead(7)], wall],
  );
  world.moveSphereRows(10, packSpheresAhead(4, 5, 6), 1);
  world.setRows(12, 0);
  world.moveSphereRows(12, packSpheresAhead(20));
  assertRejected("ROW_SHAPE", () => world.moveSphereRows(10, packSpheresAhead(1, 1, 1, 1)));
  assert.deepEqual(getBounds(), [makeSphereAhead(9), makeSphereAhead(2), makeSphereAhead(4)]);
  assert.throws(() => world.moveSphereRows(10, packSpheresAhead(1), 2), RangeError);
  assert.throws(() => world.setRows(-1, ids), RangeError);
});

test("indexMovers keeps moving objects in the tree", () => {
  const restingCounts = [false, true].map((indexMovers) => {
    using world = new World({ indexMovers });
    const makeSpheres = (frame: number) =>
      packSpheresAhead(...Array.from({ length: 500 }, (_, i) => 10 * i + frame / 100));
    const ids = world.addSpheres(makeSpheres(0));
    for (let frame = 1; frame <= 40; frame++) {
      world.moveSpheres(ids, makeSpheres(frame));
      world.update();
    }
    assert.equal(world.queryBounds(makeSphereAhead(100)).id(0), ids[10]);
    return world.getStats().restingCount;
  });
  assert.deepEqual(restingCounts, [0, 500]);
});

test("a view may be exact, and may leave an axis out of distances", () => {
  using world = new World({ bands });
  const id = world.add(offCorner);
  const explain = (settings: View) => world.explain(id, world.addView({ ...view, ...settings }));
  assert.deepEqual([explain({}).cause, explain({ exact: true }).cause], ["inView", "corner"]);
  world.move(id, { center: point(3, 4, 12), radius: 0 });
  const squares = (["none", "x", "y", "z"] as const).map((ignoreAxis) => explain({ ignoreAxis }).distance ** 2);
  assert.deepEqual(squares.map(Math.round), [169, 160, 153, 25]);
  assertRejected("UNKNOWN_OPTION", () => explain({ ignoreAxis: "w" as Axis }));
});
