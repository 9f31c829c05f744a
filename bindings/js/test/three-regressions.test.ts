// Scenes in which a SceneCuller could hide what three.js draws.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SceneCuller } from "heed/three";
import * as THREE from "three";
import "./fixtures.ts";

const resolution = { width: 160, height: 90 };

function makeMesh(x: number, y: number, z: number, parameters?: THREE.MeshBasicMaterialParameters): THREE.Mesh {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial(parameters));
  mesh.position.set(x, y, z);
  return mesh;
}

function makeInstanceRow(...depths: number[]): THREE.InstancedMesh {
  const source = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial(), depths.length);
  depths.forEach((z, i) => source.setMatrixAt(i, new THREE.Matrix4().setPosition(0, 0, z)));
  return source;
}

function testCuller(
  name: string,
  run: (culler: SceneCuller, scene: THREE.Scene, camera: THREE.PerspectiveCamera) => void,
) {
  test(name, () => {
    using culler = new SceneCuller();
    run(culler, new THREE.Scene(), new THREE.PerspectiveCamera(60, 16 / 9, 0.1, 500));
  });
}

testCuller("a skinned mesh is measured where it stands, and keeps no box for raycasts", (culler, scene, camera) => {
  const geometry = new THREE.BoxGeometry();
  const weights = Array.from({ length: 96 }, (_, i) => Number(i % 4 === 0));
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(new Uint16Array(96), 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(weights, 4));
  const [root, bone, skin] = [new THREE.Group(), new THREE.Bone(), new THREE.SkinnedMesh(geometry)];
  scene.add(root.add(skin, bone));
  skin.bind(new THREE.Skeleton([bone]));
  root.position.set(80, 0, -10);
  culler.add(skin);
  for (const x of [0, 80]) {
    camera.position.x = x;
    culler.update(camera);
    assert.equal(skin.visible, x === 80);
  }
  assert.equal(skin.boundingBox, null);
});

testCuller("a descendant that moves into view shows its root", (culler, scene, camera) => {
  const [root, arm, hand] = [new THREE.Group(), new THREE.Group(), makeMesh(0, 0, 0)];
  scene.add(root.add(arm.add(hand)));
  root.position.set(80, 0, -10);
  culler.add(root);
  for (const x of [0, -80, 0]) {
    arm.position.x = x;
    culler.update(camera);
    assert.equal(root.visible, x === -80);
  }
});

testCuller("frozen siblings, and a camera's, follow their parent", (culler, scene, camera) => {
  const [tracked, other] = [makeMesh(0, 0, -5), makeMesh(0, 0, 0)];
  const parent = new THREE.Group().add(tracked, other, camera);
  scene.add(parent).updateMatrixWorld();
  scene.traverse((object) => (object.matrixAutoUpdate = false));
  culler.add(tracked);
  culler.update(camera);
  parent.position.z = 70;
  parent.updateMatrix();
  culler.update(camera);
  scene.updateMatrixWorld();
  assert.deepEqual([tracked.visible, tracked.matrixWorld.elements[14], other.matrixWorld.elements[14]], [true, 65, 70]);
});

test("a wall hides things only if it is solid or a stand-in, and only things that obey depth", () => {
  const isHidden = (wallParameters: object, targetParameters: object = {}, isVisible = true) => {
    using culler = new SceneCuller();
    const [wall, target] = [makeMesh(0, 0, -5, wallParameters), makeMesh(0, 0, -20, targetParameters)];
    wall.scale.set(50, 50, 1);
    wall.visible = isVisible;
    culler.addOccluder(wall);
    culler.add(target);
    culler.view.resolution = resolution;
    culler.update(new THREE.PerspectiveCamera());
    return !target.visible;
  };
  assert.ok(isHidden({}) && isHidden({ visible: false }) && isHidden({}, {}, false));
  assert.ok(isHidden({ colorWrite: false }) && isHidden({ colorWrite: false, depthWrite: false }));
  assert.ok(isHidden({ polygonOffset: true }));
  assert.ok(!isHidden({}, { depthTest: false }));
  const seeThrough = {
    depthWrite: false,
    depthTest: false,
    depthFunc: THREE.GreaterDepth,
    blending: THREE.AdditiveBlending,
    alphaToCoverage: true,
    stencilWrite: true,
    clippingPlanes: [new THREE.Plane()],
  };
  for (const [key, value] of Object.entries(seeThrough)) {
    assert.ok(!isHidden({ [key]: value }), key);
  }
});

testCuller("a NaN in an object, an instance, an occluder or the camera harms nothing else", (culler, _, camera) => {
  const [broken, other, wall] = [makeMesh(0, 0, -5), makeMesh(0, 0, 10), makeMesh(0, 0, -2)];
  const set = culler.addInstances(makeInstanceRow(NaN, -5, 5));
  [broken, other, makeMesh(Infinity, 0, 0)].forEach((mesh) => culler.add(mesh));
  culler.addOccluder(wall);
  culler.view.resolution = resolution;
  broken.position.x = wall.position.x = NaN;
  culler.moveOccluder(wall);
  culler.update(camera);
  assert.deepEqual([broken.visible, other.visible, set.levels[0].count], [true, false, 2]);
  culler.lightDirection = new THREE.Vector3(0, -1, 0);
  for (const aspect of [NaN, 0, Infinity]) {
    Object.assign(camera, { aspect }).updateProjectionMatrix();
    culler.update(camera);
    assert.ok(other.visible);
  }
  Object.assign(camera, { aspect: 1 }).updateProjectionMatrix();
  culler.view.resolution = { width: 0, height: 0 };
  culler.update(camera);
  assert.ok(!other.visible);
  camera.position.x = NaN;
  culler.update(camera);
  assert.ok(other.visible);
});

testCuller("assigning no lightDirection drops the casters of the scene's lights too", (culler, scene, camera) => {
  const [sun, caster] = [new THREE.DirectionalLight(), makeMesh(0, 20, -5)];
  sun.castShadow = caster.castShadow = true;
  scene.add(sun, caster);
  culler.add(caster);
  culler.update(camera);
  assert.ok(caster.visible);
  for (const direction of [undefined, new THREE.Vector3(0, -1, 0)]) {
    culler.lightDirection = direction;
    culler.update(camera);
    assert.equal(caster.visible, direction !== undefined);
  }
});

testCuller("frustumCulled = false is honoured, unless the game gives bounds", (culler, _, camera) => {
  const [sky, bounded] = [makeMesh(0, 0, 10), makeMesh(0, 0, 10)];
  culler.add(sky);
  culler.add(bounded, { bounds: new THREE.Box3().setFromObject(makeMesh(0, 0, 0)) });
  sky.frustumCulled = bounded.frustumCulled = false;
  culler.update(camera);
  assert.deepEqual([sky.visible, bounded.visible], [true, false]);
});

testCuller("a sprite that grows shows, and so does a model that arrives late", (culler, _, camera) => {
  const [sprite, holder] = [new THREE.Sprite(), new THREE.Group()];
  sprite.position.set(12, 0, -10);
  sprite.scale.set(0, 0, 1);
  holder.position.z = 10;
  [sprite, holder].forEach((object) => culler.add(object));
  culler.update(camera);
  assert.deepEqual([sprite.visible, holder.visible], [false, false]);
  sprite.scale.set(10, 10, 1);
  holder.add(makeMesh(0, 0, -20));
  culler.update(camera);
  assert.deepEqual([sprite.visible, holder.visible], [true, true]);
});

testCuller("each eye of a headset counts, in a rig far from the origin", (culler) => {
  const eyes = [0.3, -0.3].map((turn) => {
    const eye = new THREE.PerspectiveCamera(90, 1, 0.1, 500);
    eye.matrixWorldInverse.copy(eye.matrixWorld.makeRotationY(turn).setPosition(100, 0, 0)).invert();
    return eye;
  });
  const meshes = [makeMesh(82, 0, -10), makeMesh(118, 0, -10), makeMesh(100, 0, 10), makeMesh(60, 0, -10)];
  meshes.forEach((mesh) => culler.add(mesh));
  culler.view.resolution = resolution;
  culler.update(new THREE.ArrayCamera(eyes));
  assert.deepEqual(
    meshes.map((mesh) => mesh.visible),
    [true, true, false, false],
  );
  assert.equal(culler.view.position.x, 100);
});

testCuller("lights that come and go keep their casters, on any layer", (culler, scene, camera) => {
  const caster = Object.assign(makeMesh(0, 0, 15), { castShadow: true });
  const lamp = new THREE.Group();
  caster.layers.set(5);
  camera.projectionMatrix.elements[10] = -1; // no far plane
  culler.add(caster);
  scene.add(caster, lamp);
  const isKept = () => {
    culler.update(camera);
    return caster.visible;
  };
  for (const light of [new THREE.SpotLight(), new THREE.PointLight(), new THREE.DirectionalLight()]) {
    assert.ok(!isKept());
    lamp.add(Object.assign(light, { castShadow: true }));
    light.position.set(0, 0, 20);
    assert.ok(isKept());
    light.position.z = -20;
    assert.ok(!isKept());
    light.shadow.autoUpdate = false;
    assert.ok(isKept());
    lamp.clear();
  }
  lamp.add(Object.assign(new THREE.PointLight(0xffffff, 1, 5), { castShadow: true })).position.z = 17;
  assert.ok(!isKept(), "the light does not reach the view");
});

testCuller("an InstanceSet follows its source, picks by its numbers, and can be cloned", (culler, scene, camera) => {
  const source = Object.assign(makeInstanceRow(9, -5, -9, -13), { castShadow: true, count: 3 });
  const set = culler.addInstances(source);
  scene.add(set);
  const raycaster = new THREE.Raycaster(new THREE.Vector3(0.1, 0.2, 20), new THREE.Vector3(0, 0, -1));
  const pick = (root: THREE.Object3D) => raycaster.intersectObject(root).map((hit) => hit.instanceId);
  source.customDepthMaterial = new THREE.MeshDepthMaterial();
  for (const count of [3, 4, 2, 0, 4]) {
    source.count = count;
    culler.update(camera);
    assert.deepEqual([set.ids.length, set.levels[0].mesh.count], [count, Math.max(count - 1, 0)]);
    assert.deepEqual(pick(scene), [0, 1, 2, 3].slice(0, count));
  }
  assert.equal(set.shadowLevels[0].mesh.customDepthMaterial, source.customDepthMaterial);
  assert.deepEqual(pick(scene.clone()), [0, 1, 2, 3]);
  assert.throws(() => culler.addInstances(new THREE.BatchedMesh(1, 3) as never), /takes an InstancedMesh/);
});
