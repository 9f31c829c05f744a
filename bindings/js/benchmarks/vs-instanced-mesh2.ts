// A static forest with three levels of detail, from a camera to the buffers that each library would upload.
import assert from "node:assert/strict";
import { SceneCuller, type InstanceSet } from "heed/three";
import { Box3, Frustum, IcosahedronGeometry, MeshBasicMaterial, Vector3 } from "three";
import type { InstancedMesh, PerspectiveCamera, WebGLRenderer } from "three";
import { makeCamera, makeField, type Field } from "./field.ts";
import { runBenchmark } from "./harness.ts";
import { makeInstancedMesh, makeInstancedMesh2 } from "./instanced-field.ts";

const HIDDEN = -1;
const material = new MeshBasicMaterial();
const geometries = [2, 1, 0].map((detail) => new IcosahedronGeometry(1, detail));
const treeBounds = new Box3(new Vector3(-1, -1, -1), new Vector3(1, 1, 1));
for (const geometry of geometries) {
  geometry.boundingBox = treeBounds;
}

/** InstancedMesh2 makes its index buffers through a renderer. Neither side uploads, so this one does nothing. */
const stubRenderer = {
  getContext: () => ({ createBuffer: () => ({}), bindBuffer: () => undefined, bufferData: () => undefined }),
} as unknown as WebGLRenderer;

function getLevelsByInstance(count: number, lists: ArrayLike<number>[]): Int8Array {
  const levels = new Int8Array(count).fill(HIDDEN);
  lists.forEach((list, level) => {
    for (const instance of Array.from(list)) {
      assert.equal(levels[instance], HIDDEN, "an instance is drawn twice");
      levels[instance] = level;
    }
  });
  return levels;
}

function checkMatrices(forest: InstancedMesh, set: InstanceSet): void {
  for (const { mesh, instances } of set.levels) {
    const filled = mesh.instanceMatrix.array.subarray(0, mesh.count * 16);
    assert.ok(filled.every((value, i) => value === forest.instanceMatrix.array[instances[i >> 4] * 16 + (i & 15)]));
  }
}

/**
 * They may differ in visibility only within rounding of a plane. They may differ in level only for a tree that
 * straddles a threshold, since heed measures to its nearest point and the baseline to its centre.
 */
function checkLevels(field: Field, camera: PerspectiveCamera, distances: number[], a: Int8Array, b: Int8Array): void {
  const viewProjection = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
  const frustum = new Frustum().setFromProjectionMatrix(viewProjection);
  const tolerance = 2e-5 * field.far;
  assert.ok(a.filter((level) => level !== HIDDEN).length > field.count / 20);
  for (let i = 0; i < field.count; i++) {
    if (a[i] === b[i]) continue;
    const center = new Vector3().fromArray(field.spheres, i * 4);
    const expandBox = (margin: number) =>
      new Box3(center, center).clone().expandByScalar(field.spheres[i * 4 + 3] + margin);
    if (a[i] === HIDDEN || b[i] === HIDDEN) {
      const isBorderline = frustum.intersectsBox(expandBox(tolerance)) && !frustum.intersectsBox(expandBox(-tolerance));
      assert.ok(isBorderline, `they disagree on whether tree ${String(i)} is visible`);
    } else {
      const threshold = distances[Math.min(a[i], b[i])];
      const startsNearer = expandBox(tolerance).distanceToPoint(camera.position) <= threshold;
      const endsFarther = center.distanceTo(camera.position) + tolerance >= threshold;
      assert.ok(startsNearer && endsFarther, `they disagree on the level of tree ${String(i)}`);
    }
  }
}

/** Returns the baseline's time over heed's. */
export function benchmarkInstancedMesh2(title: string, count: number): number {
  const field = makeField(count);
  const camera = makeCamera(field);
  const distances = [field.far / 6, field.far / 2];
  const forest = makeInstancedMesh(field, geometries[0], material);
  const baseline = makeInstancedMesh2(forest, stubRenderer);
  distances.forEach((distance, i) => baseline.addLOD(geometries[i + 1], material, distance));
  baseline.computeBVH();
  const culler = new SceneCuller({ bands: { distances } });
  const set = culler.addInstances(forest, { levels: geometries.map((geometry) => ({ geometry, material })) });
  culler.world.optimize();

  function check(): void {
    const baselineLevels = baseline.LODinfo.render.levels;
    const baselineLists = baselineLevels.map(({ object }) => object.instanceIndex.array.subarray(0, object.count));
    const heedLists = set.levels.map((list) => list.instances.subarray(0, list.mesh.count));
    checkLevels(
      field,
      camera,
      distances,
      getLevelsByInstance(count, baselineLists),
      getLevelsByInstance(count, heedLists),
    );
    checkMatrices(forest, set);
  }

  const implementations = {
    instancedMesh2: () => {
      baseline.performFrustumCulling(camera);
    },
    heed: () => {
      culler.update(camera);
    },
  };
  const times = runBenchmark(title, camera, implementations, check);
  culler.dispose();
  return times.instancedMesh2 / times.heed;
}
