import assert from "node:assert/strict";
import { test } from "node:test";
import { attach, SceneCuller } from "heed/three";
import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { StandardDrawingPipeline } from "three/webgpu";
import { makeFixture, makeMesh, makeWall } from "./attach-fixtures.ts";

function makeOcclusionFixture() {
  const fixture = makeFixture();
  const [wall, target] = [makeWall(), makeMesh(0, 0, -20)];
  const attachment = attach(fixture.renderer, fixture.scene.add(wall, target));
  attachment.addOccluder(wall);
  const listBlockers = () => attachment.getStats().blockers.map(({ saving, object }) => [saving, object?.id]);
  return { ...fixture, wall, target, attachment, listBlockers, [Symbol.dispose]: () => attachment.detach() };
}

const makeLine = () => new Line2(new LineGeometry().setPositions([0, 0, -2, 1, 0, -2]));

test("only a callback or a depth function that is drawn switches occlusion off", () => {
  const causes = [
    () => Object.assign(makeMesh(0, 0, -2), { onBeforeRender: () => undefined }),
    () => Object.assign(makeLine(), { onAfterRender: () => undefined }),
    () => makeMesh(0, 0, -2, { depthFunc: THREE.AlwaysDepth }),
  ];
  const concealments: ((object: THREE.Object3D) => THREE.Object3D)[] = [
    (object) => Object.assign(object, { visible: false }),
    (object) => Object.assign(new THREE.Group().add(object), { visible: false }),
    (object) => (object.layers.set(2), object),
    (object) => new THREE.PerspectiveCamera().add(object).translateZ(100),
  ];
  for (const createCause of causes) {
    for (const conceal of [undefined, ...concealments]) {
      using fixture = makeOcclusionFixture();
      const cause = createCause();
      fixture.scene.add(conceal?.(cause) ?? cause);
      assert.equal(fixture.render().includes(fixture.target), !conceal, String(conceal));
      const blockers = fixture.listBlockers().filter(([saving]) => saving === "occlusion");
      assert.deepEqual(blockers, conceal ? [] : [["occlusion", cause.id]]);
    }
  }
});

test("a Line2's own callback leaves occlusion on", () => {
  using fixture = makeOcclusionFixture();
  const line = makeLine();
  fixture.scene.add(line);
  assert.deepEqual(new Set(fixture.render()), new Set([fixture.wall, line]));
});

test("only a shadow callback of the game's that is called switches pruning off", () => {
  const { scene, renderer, camera, render } = makeFixture();
  using culler = new SceneCuller();
  const tree = Object.assign(new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 1), { castShadow: true });
  const withCallback = Object.assign(makeMesh(0, 0, -5), { onBeforeShadow: () => undefined });
  const far = Object.assign(makeMesh(1000, 0, 0), { castShadow: true });
  const light = Object.assign(new THREE.PointLight(0xffffff, 1, 30), { castShadow: true });
  using attachment = attach(renderer, scene.add(far, light, withCallback, culler.addInstances(tree)));
  culler.update(camera);
  render();
  let visitCount = 0;
  far.layers.test = () => ++visitCount > 0;
  render();
  assert.deepEqual([visitCount, attachment.getStats().blockers], [0, []]);
  withCallback.castShadow = true;
  render();
  assert.ok(visitCount > 0);
  const reason = "it has onBeforeShadow or onAfterShadow";
  assert.deepEqual(attachment.getStats().blockers, [{ saving: "traversal", reason, object: withCallback }]);
});

test("a drawingPipeline other than the standard one is shown every object", () => {
  class GpuPipeline extends StandardDrawingPipeline {}
  const patched = Object.assign(new StandardDrawingPipeline(), { isCulled: () => false });
  for (const [i, drawingPipeline] of [new StandardDrawingPipeline(), patched, new GpuPipeline(), {}].entries()) {
    const { scene, renderer, render } = makeFixture();
    using attachment = attach(Object.assign(renderer, { drawingPipeline }), scene.add(makeMesh(0, 0, 5)));
    render();
    let isVisited = false;
    scene.children[0].layers.test = () => (isVisited = true);
    render();
    assert.deepEqual([isVisited, attachment.getStats().blockers.length], i === 0 ? [false, 0] : [true, 1]);
  }
});

test("the statistics count what the last render skipped, and name what is left to three.js", () => {
  using fixture = makeOcclusionFixture();
  const { scene, camera, wall, attachment, render, listBlockers } = fixture;
  const [behind, mover] = [makeMesh(0, 0, 5), makeMesh(0, 0, 9)];
  scene.add(behind, mover, camera);
  attachment.setStatic(behind);
  render();
  mover.position.x++;
  fixture.renderer.render(scene, camera);
  const counts = { passCount: 1, objectCount: 6, staticCount: 1, skippedMatrixCount: 4, culledCount: 3 };
  assert.deepEqual(attachment.getStats(), { ...counts, occludedCount: 1, culledInstanceCount: 0, blockers: [] });
  camera.add(makeMesh(0, 0, -1));
  wall.material.transparent = true;
  render();
  assert.deepEqual(listBlockers(), [
    ["occlusion", wall.id],
    ["matrices", camera.id],
  ]);
  scene.overrideMaterial = wall.material;
  render();
  assert.equal(attachment.getStats().blockers[0].reason, "scene.overrideMaterial is set");
});

test("a model occludes with the rigid meshes that are drawn, and may overlap another occluder", () => {
  const { scene, renderer, render } = makeFixture();
  const [wall, collider, target, skin] = [makeWall(), makeWall(), makeMesh(0, 0, -20), new THREE.SkinnedMesh()];
  collider.visible = skin.visible = false;
  const model = new THREE.Group().add(new THREE.Group().add(wall), collider, skin, target);
  using attachment = attach(renderer, scene.add(model));
  attachment.addOccluder(model);
  assert.deepEqual(render(), [wall]);
  for (const x of [500, 0]) {
    wall.position.x = x;
    assert.deepEqual(render(), x === 0 ? [wall] : [target]);
  }
  attachment.addOccluder(wall);
  assert.throws(() => attachment.addOccluder(model), /Group "" is already an occluder/);
  assert.throws(() => attachment.addOccluder(skin), /skinned/);
  attachment.removeOccluder(model);
  assert.deepEqual(render(), [wall]);
  attachment.removeOccluder(wall);
  assert.deepEqual(new Set(render()), new Set([wall, target]));
  assert.throws(() => attachment.removeOccluder(model), /not an occluder/);
});
