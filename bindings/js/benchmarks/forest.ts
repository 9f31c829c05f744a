// A whole frame of a forest in one InstancedMesh, with a sun's shadow, against InstancedMesh2.
import assert from "node:assert/strict";
import { attach } from "heed/three";
import { ConeGeometry, MeshStandardMaterial, Scene, type Object3D } from "three";
import type { PerspectiveCamera } from "three";
import { makeCamera, makeField } from "./field.ts";
import { FRAMES_PER_ROUND, runBenchmark, type Figures } from "./harness.ts";
import { makeInstancedMesh, makeInstancedMesh2 } from "./instanced-field.ts";
import { makeStubRenderer } from "./stub-renderer.ts";
import { addSun } from "./sun.ts";

function createGame(camera: PerspectiveCamera) {
  const scene = new Scene();
  const totals = { instanceCount: 0 };
  const renderer = makeStubRenderer((_camera, _scene, _geometry, _material, object) => {
    totals.instanceCount += "count" in object ? Number(object.count) : 0;
  });
  renderer.shadowMap.enabled = true;
  const moveSun = addSun(scene, camera);
  const addForest = (forest: Object3D) => scene.add(Object.assign(forest, { castShadow: true }));
  const runFrame = (): void => {
    moveSun();
    renderer.render(scene, camera);
  };
  return { scene, renderer, totals, addForest, runFrame };
}

/** InstancedMesh2's time over that with `attach`, and heed's triangles over InstancedMesh2's. */
export function benchmarkForest(title: string, count: number): Figures {
  const field = makeField(count);
  const camera = makeCamera(field);
  const [baseline, attached] = [createGame(camera), createGame(camera)];
  const makeForest = () => makeInstancedMesh(field, new ConeGeometry(0.6, 2, 32, 4), new MeshStandardMaterial());
  const instancedMesh2 = makeInstancedMesh2(makeForest(), baseline.renderer);
  instancedMesh2.computeBVH();
  baseline.addForest(instancedMesh2);
  attached.addForest(makeForest());
  using attachment = attach(attached.renderer, attached.scene);
  // In the first frame, three.js computes the mesh's sphere, and every instance is drawn.
  attached.runFrame();
  let maxTriangleRatio = 0;
  const [expected, actual] = [baseline.totals, attached.totals];
  actual.instanceCount = 0;
  const check = (): void => {
    assert.deepEqual(attachment.getStats().blockers, []);
    assert.ok(expected.instanceCount > count / 20 && actual.instanceCount > 0.99 * expected.instanceCount);
    maxTriangleRatio = Math.max(maxTriangleRatio, actual.instanceCount / expected.instanceCount);
    expected.instanceCount = actual.instanceCount = 0;
  };
  const implementations = { instancedMesh2: baseline.runFrame, attached: attached.runFrame };
  const times = runBenchmark(title, camera, implementations, check, FRAMES_PER_ROUND);
  return { [title]: times.instancedMesh2 / times.attached, [`${title}.triangles`]: maxTriangleRatio };
}
