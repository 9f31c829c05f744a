import assert from "node:assert/strict";
import { test } from "node:test";
import { Culler, DepthBuffer, Group, OccluderScene, World } from "heed";
import {
  makeSphereAhead,
  assertRejected,
  occludedView as view,
  packSpheresAhead,
  point,
  translation,
  wall,
} from "./fixtures.ts";

const square = {
  vertices: [-50, -50, 0, 50, -50, 0, 50, 50, 0, -50, 50, 0],
  indices: new Uint16Array([0, 1, 2, 0, 2, 3]),
};

test("a depth buffer hides things from direct tests, a culler and a group", () => {
  using scene = new OccluderScene();
  using depthBuffer = new DepthBuffer();
  using culler = new Culler();
  using group = new Group();
  const spheres = packSpheresAhead(10, 40);
  scene.addBox(wall);
  depthBuffer.draw(scene, view);
  assert.deepEqual(Array.from(depthBuffer.testSpheres(view, spheres)), [0, 1]);
  assert.deepEqual(Array.from(depthBuffer.testBoxes(view, [0, 0, -41, 1, 1, -40])), [1]);
  assert.equal(culler.cull(view, { spheres, depthBuffer }), 1);
  group.update(view, spheres, 2, depthBuffer);
  assert.equal(group.getStats().occludedCount, 1);
  assert.ok(depthBuffer.getPicture().depths.every((depth) => depth >= 20 && depth < 21));
  assertRejected("OTHER_VIEW", () => depthBuffer.isOccluded({ ...view, camera: { ...view.camera, near: 2 } }, wall));
});

test("a world's occluders move, switch off, keep to layers and go", () => {
  using world = new World();
  const { occluders } = world;
  const viewId = world.addView({ ...view, layers: 1 });
  const id = world.add(makeSphereAhead(40));
  const isHidden = () => {
    world.update();
    return !world.isVisible(id);
  };
  assert.equal(world.getDepthPicture(viewId), undefined);
  occluders.add(occluders.addMesh({ ...square, front: "rightHandedCw" }), translation(0, 0, -20));
  assert.equal(isHidden(), false);
  const ids = occluders.addMany(occluders.addMesh(square), translation(0, 0, -20));
  assert.equal(isHidden(), true);
  assert.equal(world.explain(id, viewId).cause, "occluded");
  assert.equal(world.explain(id, viewId).occluder, ids[0]);
  assert.equal(world.explain(id, viewId).isOcclusionLeftOut, false);
  assert.equal(world.getDepthPicture(viewId)?.depths.length, 64 * 64);
  for (const [undo, redo] of [
    [() => occluders.move(ids, translation(0, 0, -60)), () => occluders.move(ids, translation(0, 0, -20))],
    [() => occluders.setEnabled(ids, false), () => occluders.setEnabled(ids, true)],
    [() => occluders.setLayers(ids, 2), () => occluders.setLayers(ids, 3)],
  ]) {
    undo();
    assert.equal(isHidden(), false);
    redo();
    assert.equal(isHidden(), true);
  }
  occluders.remove(ids);
  assert.equal(isHidden(), false);
  assertRejected("INDEX_OUT_OF_RANGE", () => occluders.addMesh({ ...square, indices: [0, 1, 4] }));
});

test("a slit between pixel centres stays open, with any occlusionMode", () => {
  using scene = new OccluderScene();
  scene.addBox({ ...wall, max: { ...wall.max, x: -0.05 } });
  scene.addBox({ ...wall, min: { ...wall.min, x: 0.05 } });
  const spheres = [...packSpheresAhead(40), 20, 0, -40, 1];
  for (const occlusionMode of [undefined, "atResolution", "strict"] as const) {
    using depthBuffer = new DepthBuffer(view.resolution, occlusionMode);
    depthBuffer.draw(scene, { ...view, occlusionMode });
    assert.deepEqual(Array.from(depthBuffer.testSpheres(view, spheres)), [0, 1]);
  }
});

test("a view without occlusionLimit is limited", () => {
  using scene = new OccluderScene();
  using depthBuffer = new DepthBuffer();
  scene.addBox(wall);
  depthBuffer.draw(scene, view);
  assert.deepEqual(Array.from(depthBuffer.testSpheres(view, packSpheresAhead(40))), [1]);
  assertRejected("OTHER_VIEW", () => depthBuffer.testSpheres({ ...view, occlusionLimit: 0 }, packSpheresAhead(40)));
});

test("a limit on occlusion leaves occluders out", () => {
  using scene = new OccluderScene();
  using depthBuffer = new DepthBuffer();
  for (let i = 0; i < 400; i++) {
    const [x, y] = [2 * (i % 20) - 20, 2 * Math.floor(i / 20) - 20];
    scene.addBox({ min: point(x, y, -21), max: point(x + 1, y + 1, -20) });
  }
  const [all, limited] = [0, 100].map((occlusionLimit) => {
    depthBuffer.draw(scene, { ...view, occlusionLimit });
    return depthBuffer.getStats().occluderCount;
  });
  assert.ok(all > 300 && limited <= 100, `${String(all)}, ${String(limited)}`);
});
