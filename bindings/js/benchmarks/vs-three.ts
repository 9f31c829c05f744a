// From a three.js camera to a list of visible indices in JavaScript's hands.
import assert from "node:assert/strict";
import { Culler, FloatBuffer } from "heed";
import { CameraView } from "heed/three";
import { Frustum, Matrix4, Sphere, Vector3 } from "three";
import { makeCamera, makeField } from "./field.ts";
import { runBenchmark } from "./harness.ts";

/** Returns the faster three.js loop's time over heed's, with the spheres in a FloatBuffer and in a plain array. */
export function benchmarkThree(title: string, count: number): { zeroCopy: number; copied: number } {
  const field = makeField(count);
  const { spheres } = field;
  const camera = makeCamera(field);
  const getSphere = (i: number) => new Sphere(new Vector3().fromArray(spheres, i * 4), spheres[i * 4 + 3]);
  const objects = Array.from({ length: count }, (_, i) => getSphere(i));
  const frustum = new Frustum();
  const matrix = new Matrix4();
  const reused = new Sphere();
  const lists = [new Uint32Array(count), new Uint32Array(count)];
  const counts = [0, 0, 0, 0];
  const updateFrustum = () =>
    frustum.setFromProjectionMatrix(matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse));

  const view = new CameraView();
  const buffer = new FloatBuffer(spheres.length);
  buffer.array.set(spheres);
  const cullers = [new Culler(), new Culler()];
  const inputs = [{ spheres: buffer }, { spheres }];

  function threeObjects(): void {
    const planes = updateFrustum();
    const list = lists[0];
    let visible = 0;
    for (let i = 0; i < count; i++) {
      if (planes.intersectsSphere(objects[i])) list[visible++] = i;
    }
    counts[0] = visible;
  }

  function threePacked(): void {
    const planes = updateFrustum();
    const list = lists[1];
    let visible = 0;
    for (let i = 0; i < count; i++) {
      reused.center.fromArray(spheres, i * 4);
      reused.radius = spheres[i * 4 + 3];
      if (planes.intersectsSphere(reused)) list[visible++] = i;
    }
    counts[1] = visible;
  }

  /** heed keeps all that three.js does, and beyond that only what is within rounding of a plane. */
  function check(): void {
    assert.deepEqual(lists[0].subarray(0, counts[0]), lists[1].subarray(0, counts[1]));
    assert.ok(counts[0] > count / 20);
    cullers.forEach((culler, i) => {
      const kept = new Set(culler.indices.subarray(0, counts[2 + i]));
      for (const index of lists[0].subarray(0, counts[0])) {
        assert.ok(kept.delete(index), "heed hid a visible sphere");
      }
      for (const index of kept) {
        const grown = getSphere(index);
        grown.radius += 2e-5 * field.far;
        assert.ok(frustum.intersectsSphere(grown), "heed kept a hidden sphere");
      }
    });
  }

  const heed = () => (counts[2] = cullers[0].cull(view.follow(camera), inputs[0]));
  const heedCopied = () => (counts[3] = cullers[1].cull(view.follow(camera), inputs[1]));
  const times = runBenchmark(title, camera, { threeObjects, threePacked, heed, heedCopied }, check);
  for (const resource of [buffer, ...cullers]) {
    resource.dispose();
  }
  const three = Math.min(times.threeObjects, times.threePacked);
  return { zeroCopy: three / times.heed, copied: three / times.heedCopied };
}
