// Runs the examples of docs/three.md as they are written.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { advance, createRoot } from "@react-three/fiber";
import type { Attachment } from "heed/three";
import { act, createElement, StrictMode, type FunctionComponent } from "react";
import * as THREE from "three";
import { makeStubRenderer } from "../benchmarks/stub-renderer.ts";

const manual = readFileSync(new URL("../../../docs/three.md", import.meta.url), "utf8");
const [oneLine, statistics, statics, occluders, animation, fiber] = Array.from(
  manual.matchAll(/```js\n(.*?)```/gs),
  (match) => match[1],
);

async function run<Exports>(name: string, code: string): Promise<Exports> {
  const file = new URL(`../build/${name}.example.mjs`, import.meta.url);
  writeFileSync(file, code);
  return (await import(file.href)) as Exports;
}

test("one line, with a static level, an occluder, a mixer and statistics", async () => {
  const drawn = new Set<THREE.Object3D>();
  const renderer = makeStubRenderer((_camera, _scene, _geometry, _material, object) => drawn.add(object));
  const [wall, walker] = [9, 1].map((size) => new THREE.Mesh(new THREE.BoxGeometry(size, size)));
  wall.position.z = -5;
  walker.position.z = -90;
  const [door, crate] = [new THREE.Group(), new THREE.Group()];
  const level = new THREE.Group().add(wall, door, crate);
  const scene = new THREE.Scene().add(level, walker);
  let solveCount = 0;
  const ikSolver = { update: () => solveCount++ };
  const [camera, mixer] = [new THREE.PerspectiveCamera(), new THREE.AnimationMixer(walker)];
  Object.assign(globalThis, { renderer, scene, camera, level, door, crate, ikSolver, mixer, seconds: 1 });
  const { heed } = await run<{ heed: Attachment }>(
    "attach",
    `${oneLine}${statistics}${statics}${occluders}${animation}export { heed };`,
  );
  drawn.clear();
  const times = new Set<number>();
  for (let frame = 0; frame < 64; frame++) {
    renderer.render(scene, camera);
    times.add(mixer.update(1).time);
  }
  assert.deepEqual([...drawn], [wall]);
  assert.ok(times.size >= 4 && times.size <= 6);
  assert.deepEqual([solveCount >= 4 && solveCount <= 7, heed.getStats().staticCount], [true, 2]);
  heed.detach();
});

test("react-three-fiber", async () => {
  Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
  const { Heed } = await run<{ Heed: FunctionComponent }>("fiber", fiber);
  const gl = makeStubRenderer();
  const behind = new THREE.Mesh(new THREE.BoxGeometry());
  behind.position.z = 50;
  let visitCount = 0;
  behind.layers.test = () => ++visitCount > 0;
  const root = await createRoot(gl.domElement).configure({
    gl,
    frameloop: "never",
    size: { width: 64, height: 64, top: 0, left: 0 },
  });
  const countVisits = async (hasHeed: boolean) => {
    const content = [createElement("primitive", { object: behind }), hasHeed && createElement(Heed)];
    await act(() => Promise.resolve(root.render(createElement(StrictMode, null, ...content))));
    visitCount = 0;
    advance(0);
    return visitCount;
  };
  assert.deepEqual([await countVisits(false), await countVisits(true), await countVisits(false)], [1, 0, 1]);
});
