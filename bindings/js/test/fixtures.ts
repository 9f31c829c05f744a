// What the tests share: a camera at the origin that looks down -Z, and things to put in front of it.
import assert from "node:assert/strict";
import { about, FloatBuffer, init, lookAt, type Box, type ErrorCode, type List, type Sphere, type Vec3 } from "heed";

await init();

export const point = (x: number, y: number, z: number): Vec3 => ({ x, y, z });
export const makeSphereAhead = (distance: number): Sphere => ({ center: point(0, 0, -distance), radius: 1 });
export const packSpheresAhead = (...distances: number[]): number[] =>
  distances.flatMap((distance) => [0, 0, -distance, 1]);
export const translation = (x: number, y: number, z: number): number[] => [
  1,
  0,
  0,
  0,
  0,
  1,
  0,
  0,
  0,
  0,
  1,
  0,
  x,
  y,
  z,
  1,
];

export const camera = lookAt({
  position: point(0, 0, 0),
  target: point(0, 0, -1),
  fovY: Math.PI / 2,
  aspect: 1,
  near: 1,
  far: 100,
});
export const view = { camera };
export const occludedView = { camera, resolution: { width: 64, height: 64 } };
export const bands = { distances: [10, 50] };
/** Beyond the camera's far right edge, though no one plane has it outside. */
export const offCorner: Sphere = { center: point(112, 0, -105), radius: 10 };
export const wall: Box = { min: point(-50, -50, -21), max: point(50, 50, -20) };

export function collect<Item, Value>(list: List<Item>, read: (item: Item) => Value): Value[] {
  const values: Value[] = [];
  list.forEach((item) => values.push(read(item)));
  return values;
}

export function assertRejected(code: ErrorCode, call: () => unknown): void {
  assert.throws(call, { name: "HeedError", code });
}

/** Detaches every typed array over the module's memory. */
export function growMemory(): void {
  const before = about().memoryBytes;
  new FloatBuffer(before / 4).dispose();
  assert.ok(about().memoryBytes > before);
}
