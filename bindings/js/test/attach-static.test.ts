import assert from "node:assert/strict";
import { test } from "node:test";
import { attach } from "heed/three";
import * as THREE from "three";
import { makeFixture, makeMesh } from "./attach-fixtures.ts";

/** Returns a function that gives the number of reads of the object's position since its last call. */
function countPositionReads(object: THREE.Object3D): () => number {
  const { position } = object;
  let readCount = 0;
  Object.defineProperty(object, "position", { get: () => (readCount++, position) });
  return () => [readCount, (readCount = 0)][0];
}

test("a static subtree is not read until it is refreshed, apart from an exempt part", () => {
  const { scene, renderer, render } = makeFixture();
  const [rock, door] = [makeMesh(0, 0, 5), makeMesh(0, 0, 5)];
  const level = new THREE.Group().add(new THREE.Group().add(rock), new THREE.Group().add(door));
  using attachment = attach(renderer, scene.add(level));
  attachment.setStatic(level);
  attachment.setStatic(door, false);
  const getReadCount = countPositionReads(rock);
  assert.deepEqual(render(), []);
  rock.position.z = door.position.z = -5;
  getReadCount();
  assert.deepEqual(render(), [door]);
  assert.deepEqual([getReadCount(), attachment.getStats().staticCount], [0, 2]);
  attachment.refresh(level);
  assert.deepEqual(render(), [rock, door]);
  rock.visible = false;
  assert.deepEqual(render(), [door]);
  attachment.setStatic(level, false);
  render();
  assert.equal(attachment.getStats().staticCount, 0);
});

test("a static subtree follows its ancestors, and refresh takes an added, moved or removed object", () => {
  const { scene, renderer, render } = makeFixture();
  const [rock, crate] = [makeMesh(0, 0, 5), makeMesh(0, 0, 5)];
  const [near, far] = [new THREE.Group().add(rock), new THREE.Group().translateZ(50)];
  const ship = new THREE.Group().add(new THREE.Group().add(near, far));
  using attachment = attach(renderer, scene.add(ship));
  attachment.setStatic(ship.children[0]);
  render();
  ship.position.z = -10;
  assert.deepEqual(render(), [rock]);
  const steps: [() => unknown, THREE.Object3D[]][] = [
    [() => near.add(crate), [rock, crate]],
    [() => far.add(crate), [rock]],
    [() => near.add(crate), [rock, crate]],
    [() => crate.removeFromParent(), [rock]],
  ];
  for (const [change, expected] of steps) {
    for (let i = 0; i < 10; i++) render();
    change();
    attachment.refresh(crate);
    assert.deepEqual(render(), expected, String(change));
  }
});

test("a static object gets its matrices from the first render that computes them", () => {
  for (const setting of ["matrixWorldAutoUpdate", "matrixAutoUpdate"] as const) {
    const { scene, renderer, render } = makeFixture();
    const rock = Object.assign(makeMesh(0, 0, 0), { matrixAutoUpdate: false });
    rock.matrix.setPosition(0, 0, -5);
    scene[setting] = false;
    using attachment = attach(renderer, scene.add(rock));
    attachment.setStatic(rock);
    render();
    assert.equal(rock.matrixWorld.elements[14], 0);
    scene[setting] = true;
    assert.deepEqual([render(), rock.matrixWorld.elements[14]], [[rock], -5]);
  }
});

test("cameras and instances in a static subtree stay up to date", () => {
  const { scene, renderer, camera, render } = makeFixture();
  const instances = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 1);
  using attachment = attach(renderer, scene.add(new THREE.Group().add(camera, instances.translateZ(20))));
  attachment.setStatic(scene);
  assert.deepEqual(render(), []);
  camera.position.z = 30;
  assert.deepEqual(render(), [instances]);
  camera.position.z = 0;
  instances.setMatrixAt(0, new THREE.Matrix4().setPosition(0, 0, -40));
  instances.computeBoundingSphere();
  assert.deepEqual(render(), [instances]);
});

test("Object3D.static covers one object, for as long as it is on", () => {
  const { scene, renderer, render } = makeFixture();
  const [rock, bird] = [makeMesh(0, 0, 5), makeMesh(0, 0, -10)];
  using attachment = attach(renderer, scene.add(rock));
  render();
  rock.static = true;
  const getReadCount = countPositionReads(rock);
  render();
  getReadCount();
  render();
  assert.deepEqual([getReadCount(), attachment.getStats().staticCount], [0, 1]);
  rock.add(bird);
  assert.deepEqual(render(), [bird]);
  bird.position.z = 10;
  assert.deepEqual(render(), []);
  rock.remove(bird);
  render();
  render();
  Object.assign(rock, { static: false }).position.z = -5;
  assert.deepEqual(render(), [rock]);
});

test("adding, inserting and removing children recomputes no sibling's matrices", () => {
  const { scene, renderer, camera, drawn, render } = makeFixture();
  const meshes = Array.from({ length: 50 }, (_, i) => makeMesh(0, 0, -5 - i));
  renderer.sortObjects = false;
  using attachment = attach(renderer, scene.add(...meshes));
  const changes = [
    () => scene.remove(meshes[3], meshes[20]).add(makeMesh(0, 0, -5)),
    () => scene.children.unshift(Object.assign(makeMesh(0, 0, -5), { parent: scene })),
    () => scene.add(meshes[10]),
  ];
  for (const change of changes) {
    render();
    change();
    drawn.length = 0;
    renderer.render(scene, camera);
    const { objectCount, skippedMatrixCount } = attachment.getStats();
    assert.deepEqual([drawn, objectCount - skippedMatrixCount], [scene.children, 1], String(change));
  }
});

test("setStatic and refresh reject bad arguments", () => {
  const { scene, renderer } = makeFixture();
  using attachment = attach(renderer, scene);
  assert.throws(() => attachment.setStatic({ scene } as never), /expected an Object3D, got an object with keys scene/);
  assert.throws(() => attachment.setStatic(scene, 0 as never), /isStatic: expected a boolean, got 0/);
  assert.throws(() => attachment.refresh(undefined as never), /refresh: object: expected an Object3D, got undefined/);
});
