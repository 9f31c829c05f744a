import assert from "node:assert/strict";
import { test } from "node:test";
import { Culler, DetailList, NO_TABLE, slotOf, World, type Light } from "heed";
import { makeSphereAhead, assertRejected, collect, growMemory, packSpheresAhead, point, view } from "./fixtures.ts";

// Under the tests' camera, a unit sphere's size is 1 / distance. So these levels end at 10 and at 50.
const sizes = [0.1, 0.02];

/** Each batch as its table, its level and its objects. */
const getBatches = (list: DetailList) =>
  collect(list.batches, ({ table, level, first, count }) => [
    table,
    level,
    Array.from(list.indices.subarray(first, first + count)),
  ]);

test("a culler sorts what it sees by table and level", () => {
  using culler = new Culler();
  using list = new DetailList({ tables: [{ sizes }, { sizes: [0], maxDistance: 30 }] });
  assert.deepEqual([list.count, list.batches.count, list.indices.length], [0, 0, 0]);
  const spheres = packSpheresAhead(20, 5, 60, -5, 25, 40, 90, 30);
  const indices = [0, 0, 0, 0, 1, 1, NO_TABLE, 0];
  for (const tableIndices of [indices, new Uint16Array(indices), new Uint16Array([...indices, 1])]) {
    assert.equal(culler.cullToDraws(view, { spheres, tableIndices }, list).count, 4);
    assert.deepEqual(getBatches(list), [
      [0, 0, [1]],
      [0, 1, [0, 7]],
      [1, 0, [4]],
      [NO_TABLE, 0, [6]],
    ]);
  }
  assert.deepEqual([list.count, culler.getStats().visibleCount], [5, 7]);

  culler.cullToDraws({ ...view, detailBias: 2.2 }, { spheres, tableIndices: 0, count: 3 }, list);
  assert.deepEqual(getBatches(list), [
    [0, 0, [0, 1]],
    [0, 1, [2]],
  ]);
  // A view that sees behind the camera too, measured by the camera.
  culler.cullToDraws({}, { spheres, tableIndices: 0, count: 4 }, list, view);
  assert.deepEqual(getBatches(list), [
    [0, 0, [1, 3]],
    [0, 1, [0]],
  ]);
});

test("fading objects have a batch of their own", () => {
  using culler = new Culler();
  using list = new DetailList({ tables: [{ sizes, fade: 1 }] });
  const batches = culler.cullToDraws(view, { spheres: packSpheresAhead(8, 2), tableIndices: 0 }, list);
  assert.deepEqual(
    collect(batches, (batch) => [batch.level, batch.isFading, batch.fadeKind, list.indices[batch.first]]),
    [
      [0, false, "none", 1],
      [0, true, "toNextLevel", 0],
    ],
  );
  // A size of 0.125 is three quarters of the way from 0.2 to 0.1.
  assert.ok(Math.abs(list.fades[1] - 0.75) < 1e-3);
});

test("a world lists slots, with hysteresis, and a shadow view follows the main one", () => {
  using world = new World();
  using list = new DetailList({ tables: [{ sizes, hysteresis: 0.2 }] });
  using shadows = new DetailList({ tables: [{ sizes }] });
  const [near, behind, withoutTable] = world.addSpheres(packSpheresAhead(9, -20, 70));
  const [player, sun] = [world.addView(view), world.addView({})];
  world.setTableIndex([near, behind, withoutTable], 0);
  world.setTableIndex([near, withoutTable], [0, NO_TABLE]);
  const getLevelAtDistance = (distance: number) => {
    world.move(near, makeSphereAhead(distance));
    world.update();
    return world.fillDetailList(player, list).at(0).level;
  };
  assert.deepEqual([9, 11, 14, 11, 9].map(getLevelAtDistance), [0, 0, 1, 1, 0]);
  assert.deepEqual(getBatches(list), [
    [0, 0, [slotOf(near)]],
    [NO_TABLE, 0, [slotOf(withoutTable)]],
  ]);
  world.fillDetailList(sun, shadows, player);
  assert.deepEqual(getBatches(shadows)[1], [0, 1, [slotOf(behind)]]);
  assertRejected("NO_CAMERA", () => world.fillDetailList(sun, shadows));
});

test("a draw list's results outlive growth, new tables and rejected calls", () => {
  using culler = new Culler();
  using list = new DetailList({ tables: [{ sizes, fade: 1 }], capacity: 1 });
  const input = { spheres: packSpheresAhead(-5, 8), tableIndices: 0 };
  culler.cullToDraws(view, input, list);
  const [indices, fade] = [list.indices, list.fades[0]];
  assert.equal(list.indices, indices);
  growMemory();
  list.setTables(Array.from({ length: 100 }, () => ({ sizes })));
  assertRejected("DETAIL_BIAS", () => culler.cullToDraws({ ...view, detailBias: 0 }, input, list));
  assert.deepEqual([indices.length, getBatches(list), list.fades[0]], [0, [[0, 0, [1]]], fade]);

  const many = Array.from({ length: 1000 }, (_, i) => i);
  culler.cullToDraws(view, { spheres: many.flatMap(() => packSpheresAhead(20)), tableIndices: 99 }, list);
  assert.deepEqual(getBatches(list), [[99, 1, many]]);
});

test("bad tables and indices are rejected, and so is a disposed list", () => {
  using culler = new Culler();
  const list = new DetailList();
  assertRejected("LEVEL_COUNT", () => list.setTables([{ sizes: new Float32Array(17) }]));
  assertRejected("LEVEL_BLEND", () => list.setTables([{ sizes, fade: 0.1, hysteresis: 0.1 }]));
  assertRejected("SIZE_ORDER", () => new DetailList({ tables: [{ sizes: [0.1, 0.2] }] }));
  const spheres = packSpheresAhead(5, 6);
  for (const tableIndices of [65536, -1, [0, 65536], [0, 0.5], [0]]) {
    assert.throws(() => culler.cullToDraws(view, { spheres, tableIndices }, list), RangeError);
  }
  const fill = () => culler.cullToDraws(view, { spheres, tableIndices: 0 }, list);
  const batches = fill();
  list.dispose();
  for (const use of [fill, () => batches.count, () => list.indices, () => list.fades]) {
    assert.throws(use, /has been disposed/);
  }
});

test("a world culls several views in one call, with the first view's levels", () => {
  using world = new World();
  using list = new DetailList({ tables: [{ sizes }], hasUserData: true });
  const ids = world.addSpheres(packSpheresAhead(5, 20, -20), { userData: [70, 80, 2 ** 40] });
  world.setTableIndex(ids, 0);
  const behind = { planes: [0, 0, -1, 0] };
  assert.equal(world.cullToDraws([view, behind], list).count, 2);
  assert.deepEqual(getBatches(list), [
    [0, 0, [slotOf(ids[0])]],
    [0, 1, [slotOf(ids[1])]],
  ]);
  assert.equal(list.getUserData(1), 80);
  list.selectView(1);
  assert.deepEqual([getBatches(list), list.getUserData(0)], [[[0, 1, [slotOf(ids[2])]]], 2 ** 40]);
  assert.throws(() => list.getUserData(1), /expected less than 1, got 1/);
  assert.equal(list.selectView(2).count, 0);
  assertRejected("NO_CAMERA", () => world.cullToDraws([behind], list));
  using listWithoutUserData = new DetailList({ tables: [{ sizes }] });
  world.cullToDraws([view], listWithoutUserData);
  assert.throws(() => listWithoutUserData.getUserData(0), /hasUserData/);
});

const getDrawnSlots = (list: DetailList) => Array.from(list.indices.subarray(0, list.count)).sort();

test("a shadow view hides the casters whose shadows no receiver sees", () => {
  using world = new World();
  using list = new DetailList();
  // The camera sees up to a height of 20 at the first caster. The second is behind it.
  const [above, behind] = world.addSpheres([0, 40, -20, 1, 0, 40, 20, 1]);
  const sun = { range: Infinity, direction: point(0, -1, 0) };
  const mirror = { planes: [0, 0, -1, 0], tags: 4 };
  const getCasters = (light?: Light) => {
    world.cullToDraws([view, { light }, mirror], list);
    list.selectView(1);
    return getDrawnSlots(list);
  };
  const [onlyAbove, both] = [[slotOf(above)], [slotOf(above), slotOf(behind)]];
  assert.deepEqual(getCasters(), both);
  assert.deepEqual(getCasters(sun), onlyAbove);
  assert.deepEqual(getCasters({ ...sun, range: 5 }), []);
  assert.deepEqual(getCasters({ ...sun, up: point(0, 1, 0), minHeight: 30 }), []);
  assert.deepEqual(getCasters({ ...sun, up: point(0, 1, 0), minHeight: 10 }), onlyAbove);
  assert.deepEqual(getCasters({ ...sun, range: 100, softness: 2 }), both);
  assert.deepEqual(getCasters({ ...sun, receiverTags: 4 }), both);

  world.addView(view);
  const shadowView = world.addView({ planes: [0, -1, 0, 0], light: sun, counts: "none" });
  world.update();
  assert.deepEqual([world.isVisible(above, shadowView), world.isVisible(behind, shadowView)], [true, false]);
  assert.equal(world.explain(behind, shadowView).cause, "shadowUnseen");

  assert.throws(() => getCasters({ ...sun, range: -1 }), { code: "LIGHT_RANGE", message: /\[1\].light.range = -1$/ });
  assert.throws(() => getCasters({ range: 1 }), { code: "LIGHT_DIRECTION", message: /light = \{ range: 1 \}$/ });
  assert.throws(() => getCasters({ ...sun, up: point(NaN, 0, 0) }), { message: /got views\[1\].light.up.x = NaN$/ });
});

test("a proxy is drawn in place of its children below its switch size", () => {
  using world = new World();
  using list = new DetailList();
  // The block's size is 0.1.
  const [block, ...houses] = world.addSpheres([0, 0, -50, 5, -2, 0, -50, 1, 2, 0, -50, 1]);
  const cull = () => {
    world.cullToDraws([view], list);
    return getDrawnSlots(list);
  };
  world.setProxy(block, 0.2, houses);
  assert.deepEqual(cull(), [slotOf(block)]);
  world.setProxy(null, 0, houses[1]);
  assert.deepEqual(cull(), [block, houses[1]].map(slotOf));
  world.setProxy(block, 0.05, []);
  assert.deepEqual(cull(), houses.map(slotOf));

  assert.throws(() => world.setProxy(block, -1, houses), { code: "SWITCH_SIZE", message: /switchSize = -1$/ });
  assert.throws(() => world.setProxy(houses[0], 1, block), { code: "PROXY_CYCLE", message: /proxy = \d+, children =/ });
  assert.throws(() => world.setProxy(block, 1, [houses[0], 0]), { index: 1, message: /children\[1\] = 0$/ });
  world.remove(block);
  assert.throws(() => world.setProxy(block, 1, houses), { code: "NO_SUCH_OBJECT", message: /got proxy = \d+$/ });
});

test("timed fades advance by the frame time, and a snap ends them", () => {
  using world = new World();
  using list = new DetailList({ tables: [{ sizes, fadeMs: 100 }] });
  const id = world.add(makeSphereAhead(9));
  world.setTableIndex(id, 0);
  const cullAt = (distance: number, frameMs = 25) => {
    world.move(id, makeSphereAhead(distance));
    list.setFrameTime(frameMs);
    const { level, fadeKind, isFading, first } = world.cullToDraws([view], list).at(0);
    return isFading ? [level, fadeKind, Math.round(list.fades[first] * 100)] : [level, fadeKind];
  };
  assert.deepEqual(cullAt(9), [0, "none"]);
  assert.deepEqual(cullAt(11), [0, "toNextLevel", 25]);
  assert.deepEqual(cullAt(11, 0), [0, "toNextLevel", 25]);
  assert.deepEqual(cullAt(11, 50), [0, "toNextLevel", 75]);
  list.snap();
  assert.deepEqual(cullAt(11, 1), [1, "none"]);

  // Rejected tables leave the old ones, with their durations.
  for (const table of [
    { sizes: [0], fadeMs: 4e6 },
    { sizes: [0], fadeMs: 1, fade: 1 },
  ]) {
    assert.throws(() => list.setTables([{ sizes: [0] }, table]), { code: "FADE_DURATION", index: 1 });
  }
  assert.throws(() => list.setTables([{ sizes, fadeMs: -1 }]), /fadeMs: expected .* got -1/);
  assert.throws(() => list.setFrameTime(4e6), { code: "TIME_TOO_LONG", message: /frameMs = 4000000$/ });
  assert.deepEqual(cullAt(9), [0, "toNextLevel", 75]);
});

test("a proxy's timed fade has batches that fade out and in", () => {
  using world = new World();
  using list = new DetailList({ tables: [{ sizes: [0] }] });
  const ids = world.addSpheres([0, 0, -50, 5, 0, 0, -50, 1]);
  const [block, house] = ids;
  world.setTableIndex(ids, 0);
  world.setProxy(block, 0.11, house);
  world.cullToDraws([view], list);
  list.setTables([{ sizes: [0], fadeMs: 100 }]);
  assert.deepEqual(getBatches(list), [[0, 0, [slotOf(block)]]]);
  const cull = (detailBias: number) => {
    list.setFrameTime(25);
    return collect(world.cullToDraws([{ ...view, detailBias }], list), ({ fadeKind, isFading, first }) => [
      list.indices[first],
      fadeKind,
      isFading && Math.round(list.fades[first] * 100),
    ]);
  };
  assert.deepEqual(cull(1), [[slotOf(block), "none", false]]);
  assert.deepEqual(cull(1.2), [
    [slotOf(house), "out", 75],
    [slotOf(block), "in", 75],
  ]);
});
