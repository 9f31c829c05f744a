import assert from "node:assert/strict";
import { test } from "node:test";
import { bandOf, Culler, Group, isVisible } from "heed";
import { assertRejected, bands, collect, packSpheresAhead, point, translation, view } from "./fixtures.ts";

const spheres = packSpheresAhead(70, -5, 5, 200, 30);
const getVisibleIndices = (culler: Culler, count: number) => Array.from(culler.indices.subarray(0, count));

test("a culler gives indices, a mask and bands", () => {
  using culler = new Culler();
  assert.deepEqual(getVisibleIndices(culler, culler.cull(view, { spheres })), [0, 2, 4]);
  assert.deepEqual(getVisibleIndices(culler, culler.cull(view, { spheres, count: 3 })), [0, 2]);
  assert.equal(culler.cull(view, { spheres: [] }), 0);
  assert.equal(culler.cullToMask(view, { spheres }), 3);
  assert.equal(culler.mask[0], 0b10101);
  assert.deepEqual(getVisibleIndices(culler, culler.cullToBands(view, { spheres, bands })), [2, 4, 0]);
  assert.deepEqual(
    [0, 1, 2, 3].map((band) => culler.bandStart(band)),
    [0, 1, 2, 3],
  );
  assert.deepEqual([isVisible(culler.states[3]), bandOf(culler.states[3])], [false, 2]);
});

test("one box serves for many transforms, and a NaN stays visible", () => {
  using culler = new Culler();
  const transforms = [...translation(0, 0, 9), ...translation(0, 0, -9), ...translation(NaN, 0, 0)];
  assert.deepEqual(getVisibleIndices(culler, culler.cull(view, { boxes: [-1, -1, -1, 1, 1, 1], transforms })), [1, 2]);
  assert.deepEqual(culler.getStats(), { visibleCount: 2, invalidCount: 1, occludedCount: 0 });
});

test("every field of a view counts", () => {
  using culler = new Culler();
  assert.equal(culler.cull({}, { spheres }), 5);
  assert.equal(culler.cull({ ...view, margin: 10 }, { spheres }), 4);
  assert.equal(culler.cull({ planes: [0, 0, -1, -20] }, { spheres }), 2);
  culler.cullToBands({ reference: point(0, 0, -200), distanceScale: 0.25 }, { spheres, bands });
  assert.deepEqual(Array.from(culler.states.subarray(0, 5), bandOf), [1, 2, 1, 0, 1]);
});

test("bad input is rejected with its cause", () => {
  using culler = new Culler();
  assertRejected("MARGIN", () => culler.cull({ margin: -1 }, { spheres }));
  assertRejected("TOO_MANY_PLANES", () => culler.cull({ planes: new Float32Array(68) }, { spheres }));
  assertRejected("UNKNOWN_OPTION", () => culler.cull({ counts: "toString" as "both" }, { spheres }));
  assertRejected("THRESHOLD_ORDER", () => new Group({ bands: { distances: [2, 1] } }));
  assert.throws(() => culler.cull(view, { spheres, count: 6 }), RangeError);
  assert.throws(() => culler.cull(view, { spheres, count: -1 }), RangeError);
  assert.throws(() => culler.cull(view, { spheres: [1, 2, 3, 4, 5] }), RangeError);
});

test("a group reports changes, with hysteresis", () => {
  using group = new Group({ bands: { ...bands, hysteresis: [5, 5] } });
  const first = collect(group.update(view, packSpheresAhead(5, -5)), (e) => [
    e.isFirst,
    e.becameVisible,
    e.becameHidden,
  ]);
  assert.deepEqual(first, [
    [true, true, false],
    [true, false, true],
  ]);
  assert.equal(group.update(view, packSpheresAhead(14, -5)).count, 0);
  const moved = collect(group.update(view, packSpheresAhead(20, 5)), (e) => [
    e.index,
    e.previousBand,
    e.band,
    e.bandChanged,
  ]);
  assert.deepEqual(moved, [
    [0, 0, 1, true],
    [1, 0, 0, false],
  ]);
  assert.deepEqual([group.isVisible(0), group.getBand(0)], [true, 1]);
  assert.throws(() => group.events.at(2), RangeError);
});

test("a group answers queries, and follows erasing and reuse", () => {
  using group = new Group({ bands });
  group.update(view, spheres);
  assert.equal(group.query({ visible: true, minBand: 1 }), 2);
  assert.deepEqual(Array.from(group.indices.subarray(0, 2)), [0, 4]);
  assert.deepEqual(Array.from(group.getStates(), bandOf), [2, 0, 0, 2, 1]);
  group.eraseSwapBack(0, 5);
  assert.deepEqual(
    collect(group.events, (e) => e.index),
    [1, 2, 3, 4],
  );
  group.reset(2);
  assert.deepEqual(
    collect(group.update(view, packSpheresAhead(30, -5, 5, 200)), (e) => e.index),
    [2],
  );
  group.setBands({ distances: [10], hideBeyondLastBand: true });
  group.update(view, packSpheresAhead(30, -5, 5, 200));
  assert.equal(group.getStats().visibleCount, 1);
});
