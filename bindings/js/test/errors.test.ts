import assert from "node:assert/strict";
import { test } from "node:test";
import { boxFromPoints, Budget, Culler, DetailList, FloatBuffer, Group, HeedError, Interest, lookAt } from "heed";
import { OccluderScene, Queue, Scheduler, World, type ErrorCode } from "heed";
import { camera, makeSphereAhead, packSpheresAhead, point, translation, wall } from "./fixtures.ts";

/** Asserts that `call` throws `code`, with `index`, and with a message that ends with `values`. */
function assertError(code: ErrorCode, index: number | undefined, values: string, call: () => unknown): void {
  assert.throws(call, (error) => {
    assert.ok(error instanceof HeedError);
    assert.deepEqual([error.code, error.index, error.message.split("; got ")[1]], [code, index, values]);
    return true;
  });
}

function assertInvalidId(
  code: ErrorCode,
  name: string,
  ids: number[],
  index: number,
  call: (ids: number[]) => unknown,
): void {
  assertError(code, index, `${name}[${String(index)}] = ${String(ids[index])}`, () => call(ids));
}

/** A world with two objects, `a` and `b`, and the id of a removed one. */
function makeWorld() {
  const world = new World();
  const [a, b, stale] = world.addSpheres(packSpheresAhead(1, 2, 3));
  world.remove(stale);
  return { world, a, b, stale, [Symbol.dispose]: () => world.dispose() };
}

test("an error gives the values that caused it", () => {
  using fixture = makeWorld();
  const { world, stale } = fixture;
  using culler = new Culler();
  using budget = new Budget(world);
  using scheduler = new Scheduler();
  const lens = { position: point(0, 0, 0), target: point(0, 0, -1), fovY: 1, aspect: 2, near: 1, far: Infinity };
  const brokenCamera = { ...camera, position: point(0, NaN, 0), far: Infinity };
  const cases: [ErrorCode, string, () => unknown][] = [
    ["FIELD_OF_VIEW", "fovY = 200, aspect = 2", () => lookAt({ ...lens, fovY: 200 })],
    ["CLIP_DISTANCES", "near = 1, far = 0.5", () => lookAt({ ...lens, far: 0.5 })],
    ["MARGIN", "view.margin = -1", () => culler.cull({ margin: -1 }, { spheres: [] })],
    ["NOT_FINITE", "view.camera.position.y = NaN", () => world.addView({ camera: brokenCamera })],
    ["NOT_FINITE", "bounds.center.z = NaN", () => world.add(makeSphereAhead(NaN))],
    ["UNKNOWN_OPTION", 'ignoreAxis = "w"', () => world.addView({ ignoreAxis: "w" as "x" })],
    ["THRESHOLD_ORDER", "bands.distances = [2, 1]", () => new Group({ bands: { distances: [2, 1] } })],
    ["NO_SUCH_OBJECT", `id = ${String(stale)}`, () => world.get(stale)],
    ["NO_SUCH_OBJECT", `ids = ${String(stale)}`, () => world.remove(stale)],
    ["NO_SUCH_VIEW", "view = 7", () => world.setView(7, {})],
    ["NO_SUCH_CHANNEL", "channel = 3", () => budget.report(3, 1)],
    [
      "STRETCH",
      "channel.tiers[0].maxStretch = 2000",
      () => budget.addChannel({ tiers: [{ everyFrames: 1, maxStretch: 2000 }] }),
    ],
    ["TIME_TOO_LONG", "frameMs = Infinity", () => scheduler.update(Infinity)],
  ];
  for (const [code, values, call] of cases) {
    assertError(code, undefined, values, call);
  }
  assert.throws(() => scheduler.update(-2), /frameMs: expected 0 or more milliseconds, got -2/);
});

test("a bulk add or move gives the index of invalid bounds", () => {
  const count = 100_000;
  using world = new World();
  using spheres = new FloatBuffer(4 * count);
  const ids = world.addSpheres(spheres);
  spheres.array.set([0.1, NaN, 0, 1], 4 * 70_000);
  const boxes = [0, 0, 0, 1, 1, 1, 0, 2, 0, 1, 1, 1];
  for (const call of [
    () => world.addSpheres(spheres),
    () => world.moveSpheres(ids, spheres.array),
    () => world.moveSphereRows(0, spheres),
  ]) {
    assertError("NOT_FINITE", 70_000, "spheres[70000] = [0.1, NaN, 0, 1]", call);
  }
  for (const call of [
    () => world.addBoxes(boxes),
    () => world.moveBoxes(ids, boxes, 2),
    () => world.moveBoxRows(0, boxes),
  ]) {
    assertError("INVERTED_BOUNDS", 1, "boxes[1] = [0, 2, 0, 1, 1, 1]", call);
  }
  assert.equal(world.getStats().objectCount, count);
});

test("a bulk move gives the index of a row of the other shape", () => {
  using fixture = makeWorld();
  const { world, a, b } = fixture;
  const box = world.add(wall);
  world.setRows(5, [a, b, box]);
  const spheres = packSpheresAhead(7, 8, 9);
  assertError("ROW_SHAPE", 2, "spheres[2] = [0, 0, -9, 1]", () => world.moveSphereRows(5, spheres));
  assertInvalidId("ROW_SHAPE", "ids", [a, box, b], 1, (ids) => world.moveSpheres(ids, spheres));
  assert.deepEqual(world.get(a).bounds, makeSphereAhead(1));
});

test("every bulk call on objects gives the index of a stale or duplicate id", () => {
  using fixture = makeWorld();
  const { world, a, b, stale } = fixture;
  using budget = new Budget(world);
  using interest = new Interest(world);
  const observer = interest.addObserver();
  const exclusiveCalls: ((ids: number[]) => unknown)[] = [
    (ids) => world.remove(ids),
    (ids) => world.setRows(0, ids),
    (ids) => budget.add(ids),
  ];
  const otherCalls: typeof exclusiveCalls = [
    (ids) => world.moveSpheres(ids, new Float32Array(12)),
    (ids) => world.moveBoxes(ids, new Float32Array(18)),
    (ids) => world.setLayers(ids, 1),
    (ids) => world.setDistanceScale(ids, 1),
    (ids) => world.setFlags(ids, {}),
    (ids) => world.setUserData(ids, 1),
    (ids) => world.setTableIndex(ids, 0),
    (ids) => world.getStates(ids),
    (ids) => world.getDistances(ids, point(0, 0, 0)),
    (ids) => interest.setPinned(observer, ids, true),
    (ids) => interest.setLink(ids, b),
    (ids) => interest.setPayload(ids, 1),
  ];
  for (const call of [...exclusiveCalls, ...otherCalls]) {
    assertInvalidId("NO_SUCH_OBJECT", "ids", [a, stale, b], 1, call);
  }
  for (const call of exclusiveCalls) {
    assertInvalidId("DUPLICATE_ID", "ids", [a, b, a], 2, call);
  }
  assertInvalidId("NO_SUCH_OBJECT", "ids", [0, stale], 1, (ids) => world.setRows(0, ids));
  assertInvalidId("DUPLICATE_ID", "ids", [0, 0, a, a], 3, (ids) => world.setRows(0, ids));
  assertInvalidId("NO_SUCH_OBSERVER", "ids", [observer, 0], 1, (ids) =>
    interest.moveObservers(ids, new Float32Array(6)),
  );
  assertError("WEIGHT", 2, "weight[2] = -1", () => interest.setPayload([a, b, a], 1, { weight: [0.001, 0, -1] }));
  assertError("NOT_FINITE", 1, "positions[1] = [0, Infinity, 0]", () =>
    interest.moveObservers([observer, observer], [0, 0, 0, 0, 1e39, 0]),
  );
});

test("a budget gives the index of an invalid member", () => {
  using fixture = makeWorld();
  const { world, a, b } = fixture;
  using budget = new Budget(world, { preset: "game" });
  const other = world.add(wall);
  budget.add([a, b]);
  const calls: ((ids: number[]) => unknown)[] = [
    (ids) => budget.remove(ids),
    (ids) => budget.setFloor(ids, 0),
    (ids) => budget.setLeader(ids, b),
    (ids) => budget.getTiers(0, ids),
    (ids) => budget.getBlends(0, ids),
  ];
  for (const call of calls) {
    assertInvalidId("NOT_A_MEMBER", "ids", [a, other], 1, call);
  }
  assertInvalidId("DUPLICATE_ID", "ids", [a, a], 1, (ids) => budget.remove(ids));
  assertInvalidId("ALREADY_A_MEMBER", "ids", [other, b], 1, (ids) => budget.add(ids));
  budget.add(other);
  budget.setLeader(a, b);
  assertInvalidId("LEADER_CYCLE", "ids", [other, b], 1, (ids) => budget.setLeader(ids, a));
});

test("tasks, items and occluders give the index of a stale or duplicate id, and the search removes none", () => {
  using scheduler = new Scheduler();
  using queue = new Queue();
  using scene = new OccluderScene();
  const transforms = [...translation(0, 0, 0), ...translation(0, 0, 1)];
  const kinds: [ErrorCode, string, Float64Array, ...((ids: number[]) => unknown)[]][] = [
    [
      "NO_SUCH_TASK",
      "tasks",
      scheduler.addMany({}, 2),
      (ids) => scheduler.remove(ids),
      (ids) => scheduler.setRate(ids, {}),
      (ids) => scheduler.getBlends(ids),
    ],
    ["NO_SUCH_ITEM", "items", queue.pushMany([1, 2], [0, 0]), (ids) => queue.cancel(ids)],
    [
      "NO_SUCH_OCCLUDER",
      "occluders",
      scene.addMany(scene.addBoxMesh(wall), transforms),
      (ids) => scene.remove(ids),
      (ids) => scene.move(ids, transforms),
      (ids) => scene.setEnabled(ids, false),
      (ids) => scene.setLayers(ids, 1),
    ],
  ];
  for (const [code, name, [live, stale], remove, ...otherCalls] of kinds) {
    remove([stale]);
    for (const call of [remove, ...otherCalls]) {
      assertInvalidId(code, name, [live, stale], 1, call);
    }
    assertInvalidId("DUPLICATE_ID", name, [live, live], 1, remove);
  }
  assert.deepEqual([scheduler.getStats().taskCount, queue.count, scene.getStats().occluderCount], [1, 1, 1]);
});

test("an invalid point, vertex, transform or table is given by index", () => {
  using scene = new OccluderScene();
  const vertices = [NaN, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, NaN];
  assertError("NOT_FINITE", 2, "points[2] = [0, 0, NaN]", () => boxFromPoints(vertices.slice(3)));
  assertError("NOT_FINITE", 3, "vertices[3] = [0, 0, NaN]", () => scene.addMesh({ vertices, indices: [1, 2, 3] }));
  assertError("INDEX_OUT_OF_RANGE", 2, "indices[2] = 4", () => scene.addMesh({ vertices, indices: [1, 2, 4] }));

  const mesh = scene.addBoxMesh(wall);
  const identity = translation(0, 0, 0);
  const ids = scene.addMany(mesh, [...identity, ...identity]);
  for (const [code, transform] of [
    ["NOT_FINITE", translation(NaN, 0, 0)],
    ["NOT_AFFINE", identity.with(3, 1)],
  ] as const) {
    const values = `transforms[1] = [${transform.join(", ")}]`;
    assertError(code, 1, values, () => scene.addMany(mesh, [...identity, ...transform]));
    assertError(code, 1, values, () => scene.move(ids, [...identity, ...transform]));
  }
  assertError(
    "SIZE_ORDER",
    1,
    "tables[1] = { sizes: [1, 2] }",
    () => new DetailList({ tables: [{ sizes: [1] }, { sizes: [1, 2] }] }),
  );
});

test("a number that C's type cannot hold is given by index", () => {
  using fixture = makeWorld();
  const { world, a, b } = fixture;
  using queue = new Queue();
  using interest = new Interest(world);
  for (const [name, call] of Object.entries({
    ids: () => world.remove([a, 0.5]),
    userData: () => world.setUserData([a, b], [0, 0.5]),
    tableIndices: () => world.setTableIndex([a, b], [0, 0.5]),
    priorities: () => queue.pushMany([1, 2], [0, 0.5]),
    bytes: () => interest.setPayload([a, b], [0, 0.5]),
  })) {
    assert.throws(call, { name: "RangeError", index: 1, message: new RegExp(`${name}\\[1\\]: expected .*, got 0.5`) });
  }
});
