import assert from "node:assert/strict";
import { test } from "node:test";
import { attach } from "heed/three";
import * as THREE from "three";
import { makeFixture, makeMesh } from "./attach-fixtures.ts";
import { growMemory } from "./fixtures.ts";
import { assertScenesEqual } from "./differential/compare.ts";
import { RandomScene } from "./differential/random-scene.ts";

const SEED_COUNT = Number(process.env.HEED_SEEDS ?? 4);

test("random games make the same draws in the same order, and keep the same matrices", () => {
  for (let seed = 1; seed <= SEED_COUNT; seed++) {
    const copies = [new RandomScene(seed), new RandomScene(seed)];
    const fixtures = copies.map(({ scene }) => makeFixture(scene));
    const visitedCount = [0, 0];
    using attachment = attach(fixtures[1].renderer, copies[1].scene);
    copies[1].declareStatic(attachment);
    for (let frame = 0; frame < 40; frame++) {
      if (frame === 5 && seed === 1) growMemory();
      if (frame === 38) attachment.detach();
      const draws = copies.map((copy, i) => {
        const { renderer, drawn } = fixtures[i];
        copy.step(i === 1 && frame < 38 ? attachment : undefined);
        copy.work.visitedCount = 0;
        renderer.sortObjects = seed % 2 === 0;
        renderer.render(copy.scene, [copy.camera, copy.minimap, copy.headset][frame % 3]);
        visitedCount[i] += copy.work.visitedCount;
        return drawn.splice(0).map((object) => [object.type, ...object.matrixWorld.elements].join());
      });
      assert.deepEqual(draws[1], draws[0]);
      assertScenesEqual(copies[0], copies[1], `seed ${String(seed)}, frame ${String(frame)}`);
    }
    assert.ok(visitedCount[1] < visitedCount[0] / 2);
  }
});

test("a change to any one number of a mesh at rest is noticed", () => {
  const { scene, renderer, render } = makeFixture();
  const mesh = makeMesh(0, 0, 50);
  scene.add(mesh);
  using attachment = attach(renderer, scene);
  const numbers = [
    ...[mesh.position, mesh.scale, mesh.quaternion].flatMap((owner) => ["x", "y", "z"].map((key) => ({ owner, key }))),
    { owner: mesh.quaternion, key: "w" },
    ...Object.keys(mesh.matrixWorld.elements).map((key) => ({ owner: mesh.matrixWorld.elements, key })),
  ];
  for (const { owner, key } of numbers) {
    for (let frame = 0; frame < 10; frame++) render();
    Reflect.set(owner, key, Number(Reflect.get(owner, key)) + 0.25);
    render();
    assert.deepEqual(mesh.matrixWorld, new THREE.Matrix4().compose(mesh.position, mesh.quaternion, mesh.scale), key);
  }
  assert.deepEqual(render(), []);
  Object.assign(mesh.geometry.boundingSphere ?? {}, { radius: 500 });
  assert.deepEqual(render(), [mesh]);
  attachment.detach();
});

test("the game's callbacks find the scene unpruned, and may change it", () => {
  const { scene, renderer, render } = makeFixture();
  const [seen, behind, late] = [makeMesh(0, 0, -5), makeMesh(0, 0, 5), makeMesh(0, 0, 9)];
  const sun = new THREE.DirectionalLight();
  const children = scene.add(seen, behind, late, sun, makeMesh(90, 0, 0)).children;
  sun.castShadow = seen.castShadow = true;
  using attachment = attach(renderer, scene);
  render();
  const observations: boolean[] = [];
  seen.onBeforeRender = seen.onBeforeShadow = () => observations.push(scene.children === children);
  scene.onBeforeRender = () => {
    late.position.z *= -1;
    late.updateMatrixWorld();
  };
  late.position.z = -9;
  assert.ok(render().includes(late));
  assert.deepEqual(observations, [true, true, true, true]);

  behind.geometry.boundingSphere = null;
  behind.geometry.computeBoundingSphere = () => assert.fail("in the middle of a traversal");
  assert.throws(render, /middle/);
  assert.equal(scene.children, children);
  attachment.detach();
});

test("XR draws what each eye sees from a rig, and what the head carries", () => {
  const { scene, renderer, camera, render } = makeFixture();
  const eyes = [0.6, -0.6].map((turn) => {
    const eye = new THREE.PerspectiveCamera(60, 1, 0.1, 100);
    eye.viewport = new THREE.Vector4(0, 0, 9, 9);
    eye.matrixWorldInverse.copy(eye.matrixWorld.makeRotationY(turn).setPosition(100, 0, 0)).invert();
    return eye;
  });
  const headset = new THREE.ArrayCamera(eyes);
  const meshes = [makeMesh(90, 0, -10), makeMesh(110, 0, -10), makeMesh(3, 0, -5)];
  scene.add(meshes[0], meshes[1], makeMesh(100, 0, 10), camera.add(meshes[2]));
  const updateCamera = () => {
    camera.position.x = 100;
    camera.updateMatrixWorld(true);
    camera.position.x = 0;
  };
  Object.assign(renderer.xr, { enabled: true, isPresenting: true, updateCamera, getCamera: () => headset });
  using attachment = attach(renderer, scene);
  assert.deepEqual(new Set(render()), new Set(meshes));
  attachment.detach();
});

test("an occluder hides only while it is drawn solid, or is a stand-in", () => {
  type Parts = ReturnType<typeof makeFixture> & Record<"wall" | "target", ReturnType<typeof makeMesh>>;
  const isHidden = (change: (parts: Parts) => unknown, isStandIn = false) => {
    const fixture = makeFixture();
    const [wall, target] = [makeMesh(0, 0, -5), makeMesh(0, 0, -20)];
    wall.scale.set(9, 9, 1);
    wall.visible = !isStandIn;
    fixture.scene.add(new THREE.Group().add(wall), target);
    using attachment = attach(fixture.renderer, fixture.scene);
    attachment.addOccluder(wall);
    assert.ok(!fixture.render().includes(target));
    change({ ...fixture, wall, target });
    return !fixture.render().includes(target);
  };
  assert.ok(isHidden(({ wall }) => (wall.position.x = 0.1), true));
  const reveals: ((parts: Parts) => unknown)[] = [
    ({ wall }) => (wall.visible = false),
    ({ wall }) => (wall.material.visible = false),
    ({ wall }) => wall.parent && (wall.parent.visible = false),
    ({ wall }) => wall.removeFromParent(),
    ({ wall }) => wall.layers.set(1),
    ({ wall }) => (wall.position.x = NaN),
    ({ wall }) => (wall.geometry.attributes.position.setX(0, NaN).needsUpdate = true),
    ({ wall }) => wall.geometry.setDrawRange(0, 6),
    ({ wall }) => wall.geometry.boundingSphere?.center.setX(99),
    ({ wall }) => (wall.material.colorWrite = false),
    ({ wall }) => (wall.material.stencilWrite = true),
    ({ wall }) => (wall.material.polygonOffset = true),
    ({ scene }) => scene.add(Object.assign(makeMesh(0, 0, -3), { onBeforeRender: () => undefined })),
    ({ renderer }) => Object.assign(renderer, { opaque: false }),
    ({ renderer }) => Object.assign(renderer, { getMRT: () => ({}) }),
    ({ renderer }) => Object.assign(renderer, { getRenderObjectFunction: () => () => undefined }),
    ({ wall }) => (wall.material.onBeforeCompile = () => undefined),
    ({ target }) => (target.material.depthTest = false),
    ({ target }) => (target.material.depthFunc = THREE.GreaterDepth),
    ({ target }) => Object.assign(target.material, { isNodeMaterial: true, colorNode: {} }),
    ({ target }) => (target.frustumCulled = false),
    ({ target }) => (target.onBeforeRender = () => undefined),
    ({ target }) => (target.geometry.attributes.position.setZ(0, 18).needsUpdate = true),
    ({ scene }) => (scene.overrideMaterial = new THREE.MeshBasicMaterial({ wireframe: true })),
    ({ scene }) => scene.add(makeMesh(0, 0, -3, { depthFunc: THREE.AlwaysDepth })),
    ({ renderer }) => renderer.clippingPlanes.push(new THREE.Plane(new THREE.Vector3(0, 0, -1), -9)),
    ({ camera }) => camera.projectionMatrix.premultiply(new THREE.Matrix4().makeScale(1, 1, -1)),
    ({ camera }) => camera.projectionMatrix.scale(new THREE.Vector3(-1, 1, 1)),
  ];
  for (const change of reveals) {
    assert.equal(isHidden(change), false, String(change));
  }
});

test("a mesh whose vertices were freed after upload is drawn, and hides nothing", () => {
  for (const freed of [0, 1]) {
    const { scene, renderer, render } = makeFixture();
    const meshes = [makeMesh(0, 0, -5), makeMesh(0, 0, -20)];
    meshes[0].scale.set(9, 9, 1);
    scene.add(...meshes);
    render();
    Object.assign(meshes[freed].geometry.attributes.position, { array: null });
    using attachment = attach(renderer, scene);
    attachment.addOccluder(meshes[0]);
    assert.deepEqual(render(), meshes);
  }
});

test("overrides that run in the middle of a traversal may change the scene", () => {
  const { scene, renderer, camera, drawn, render } = makeFixture();
  const [pulled, forced, level] = [makeMesh(0, 0, 50), makeMesh(0, 0, 60), makeMesh(0, 0, -5)];
  const [constraint, lod] = [new THREE.Object3D(), new THREE.LOD()];
  scene.add(pulled, forced, constraint, lod.addLevel(makeMesh(0, 0, 70)));
  using attachment = attach(renderer, scene);
  assert.deepEqual(render(), []);
  constraint.updateMatrixWorld = () => pulled.matrixWorld.setPosition(0, 0, -5);
  forced.intersectsFrustum = () => true;
  renderer.render(scene, camera);
  assert.deepEqual(new Set(drawn), new Set([pulled, forced]));
  lod.update = () => level.parent ?? lod.add(level);
  assert.ok(render().includes(level) && lod.children.includes(level));
  attachment.detach();
});

test("attachments share a renderer, come off in any order, and reject bad arguments", () => {
  const { scene, renderer, camera, render } = makeFixture();
  const mesh = makeMesh(0, 0, -5);
  const attachments = [attach(renderer, scene.add(mesh)), attach(renderer, new THREE.Scene())];
  assert.throws(() => attach(renderer, scene), /already attached/);
  assert.throws(() => attach(scene as never, renderer as never), /WebGLRenderer or a WebGPURenderer/);
  assert.throws(() => attach(renderer, camera as never), /Scene/);
  assert.throws(() => attachments[0].addOccluder(new THREE.Group()), /contain a rigid Mesh, got Group/);
  camera.aspect = NaN;
  camera.updateProjectionMatrix();
  assert.deepEqual(render(), [mesh]);
  scene.onBeforeRender = () => attachments[0].detach();
  assert.deepEqual(render(), [mesh]);
  attachments[1].detach();
  assert.throws(() => attachments[0].addOccluder(mesh), /detached/);
  attach(renderer, scene).detach();
});
