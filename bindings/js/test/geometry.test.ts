import assert from "node:assert/strict";
import { test } from "node:test";
import {
  boundsContain,
  boxFromPoints,
  FloatBuffer,
  frustumContains,
  frustumCorners,
  frustumPlanes,
  frustumTouches,
  transformBoxes,
  transformSpheres,
} from "heed";
import { shadowCasterPlanes, sphereFromPoints, transformBox, transformSphere } from "heed";
import { assertRejected, camera, makeSphereAhead, offCorner, point, translation, wall } from "./fixtures.ts";

const roundNumbers = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value, (_, item: unknown) => (typeof item === "number" ? Math.round(item) : item)));

test("a frustum has planes and corners", () => {
  assert.deepEqual(roundNumbers(Array.from(frustumPlanes(camera).subarray(0, 8))), [0, 0, 1, 1, 0, 0, -1, -100]);
  assert.deepEqual(roundNumbers(frustumCorners(camera)[6]), point(100, -100, -100));
  assertRejected("UNBOUNDED_FRUSTUM", () => frustumCorners({ ...camera, far: Infinity }));
});

test("shadow planes leave open the side that the light comes from", () => {
  const planes = shadowCasterPlanes(camera, point(0, -1, 0));
  assert.ok(planes.length >= 16);
  assert.ok(planes.every((value, i) => i % 4 !== 1 || value <= 1e-6));
});

test("containment takes any pair of shapes", () => {
  const inFrustum = [makeSphereAhead(9), makeSphereAhead(100), point(0, 0, 5), wall].map((shape) =>
    frustumContains(camera, shape),
  );
  assert.deepEqual(inFrustum, ["contains", "intersects", "disjoint", "intersects"]);
  const inWall = [point(0, 0, -20.5), makeSphereAhead(20), makeSphereAhead(5), wall].map((shape) =>
    boundsContain(wall, shape),
  );
  assert.deepEqual(inWall, ["contains", "intersects", "disjoint", "contains"]);
  const inSphere = [point(0, 0, -20), makeSphereAhead(5), wall].map((shape) =>
    boundsContain(makeSphereAhead(20), shape),
  );
  assert.deepEqual(inSphere, ["contains", "disjoint", "intersects"]);
});

test("bounds are fitted and transformed", () => {
  const box = boxFromPoints([1, 2, 3, -1, 5, 0]);
  assert.deepEqual(box, { min: point(-1, 2, 0), max: point(1, 5, 3) });
  assert.deepEqual(roundNumbers(sphereFromPoints([0, 0, -4, 0, 0, -6])), makeSphereAhead(5));
  assert.deepEqual(roundNumbers(transformBox(box, translation(9, 0, 0))), {
    min: point(8, 2, 0),
    max: point(10, 5, 3),
  });
  assert.deepEqual(roundNumbers(transformSphere(makeSphereAhead(5), translation(0, 0, -2))), makeSphereAhead(7));
  assertRejected("NO_POINTS", () => boxFromPoints([]));
});

test("touching is exact at a frustum's corners", () => {
  const boxOffCorner = { min: point(101, -1, -120), max: point(120, 1, -99) };
  for (const bounds of [offCorner, boxOffCorner]) {
    assert.deepEqual([frustumContains(camera, bounds), frustumTouches(camera, bounds)], ["intersects", false]);
  }
  const others = [makeSphereAhead(100), wall, ...[50, 300].map((x) => ({ ...camera, position: point(x, 0, 0) }))];
  assert.deepEqual(
    others.map((other) => frustumTouches(camera, other)),
    [true, true, true, false],
  );
});

test("bulk transforms take one bound for all, or one each", () => {
  using results = new FloatBuffer(12);
  const transforms = [...translation(10, 0, 0), ...translation(0, 20, 0)];
  const getResults = (count: number) =>
    Array.from(results.array.subarray(0, count), (value) => Math.round(100 * value) / 100 + 0);
  transformSpheres([0, 0, 1, 2], transforms, results);
  assert.deepEqual(getResults(8), [10, 0, 1, 2, 0, 20, 1, 2]);
  transformBoxes([1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4], transforms, results);
  assert.deepEqual(getResults(12), [11, 1, 1, 12, 2, 2, 3, 23, 3, 4, 24, 4]);
  assert.throws(() => transformBoxes(results, transforms, results), /not also an input/);
  assert.throws(
    () => transformBoxes([1, 1, 1, 2, 2, 2], [...transforms, ...transforms], results),
    /expected >= 24, got 12/,
  );
});
