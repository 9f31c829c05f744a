import assert from "node:assert/strict";
import { test } from "node:test";
import { Culler } from "heed";
import { CameraView, SceneCuller, type DrawList } from "heed/three";
import * as THREE from "three";
import { makeField, createRng } from "../benchmarks/field.ts";
import { bands, growMemory } from "./fixtures.ts";

const geometry = new THREE.BoxGeometry();
const material = new THREE.MeshBasicMaterial();
const makeCamera = () => new THREE.PerspectiveCamera(90, 1, 1, 100);
const getInstances = (list: DrawList) => Array.from(list.instances.subarray(0, list.count)).sort((a, b) => a - b);

function makeMesh(x: number, y: number, z: number): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.set(x, y, z);
  return mesh;
}

function makeInstances(...positions: [number, number, number][]): THREE.InstancedMesh {
  const source = new THREE.InstancedMesh(geometry, material, positions.length);
  positions.forEach((position, i) => source.setMatrixAt(i, new THREE.Matrix4().setPosition(...position)));
  return source;
}

const offCentre = new THREE.PerspectiveCamera(70, 1.5, 8, 40);
offCentre.setViewOffset(100, 100, 10, 20, 50, 60);
const oblique = new THREE.PerspectiveCamera(70, 1.5, 8, 40);
oblique.updateProjectionMatrix = function () {
  THREE.PerspectiveCamera.prototype.updateProjectionMatrix.call(this);
  this.projectionMatrix.elements[2] = 0.1;
};
const cameras = { offCentre, oblique, orthographic: new THREE.OrthographicCamera(-20, 9, 9, -5, 8, 40) };

for (const [name, camera] of Object.entries(cameras)) {
  test(`an ${name} camera sees what three.js does, in every depth range`, () => {
    const { spheres, count } = makeField(2000);
    const parent = new THREE.Group().add(camera);
    parent.position.set(3, 1, -2);
    parent.rotation.set(0.1, 2, 0.2);
    using culler = new Culler();
    for (const coordinateSystem of [THREE.WebGLCoordinateSystem, THREE.WebGPUCoordinateSystem]) {
      for (const reversed of [false, true]) {
        Object.assign(camera, { coordinateSystem, _reversedDepth: reversed }).updateProjectionMatrix();
        const found = culler.cull(new CameraView().follow(camera), { spheres });
        const matrix = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
        const frustum = new THREE.Frustum().setFromProjectionMatrix(matrix, coordinateSystem, reversed);
        const expected = Array.from({ length: count }, (_, i) => i).filter((i) =>
          frustum.intersectsSphere(new THREE.Sphere(new THREE.Vector3().fromArray(spheres, i * 4), spheres[i * 4 + 3])),
        );
        assert.ok(expected.length > 10);
        assert.deepEqual(Array.from(culler.indices.subarray(0, found)), expected);
      }
    }
  });
}

test("objects follow their parents, descendants and layers", () => {
  using culler = new SceneCuller();
  const camera = makeCamera();
  const [child, far, fixed] = [makeMesh(0, 0, -5), makeMesh(0, 0, 50).add(makeMesh(0, 0, -60)), makeMesh(0, 0, -5)];
  const parent = new THREE.Group().add(child);
  fixed.layers.set(3);
  culler.add(far);
  culler.add(child);
  culler.add(fixed, { isStatic: true });
  const visibility = () => {
    culler.update(camera);
    return [child.visible, far.visible, fixed.visible];
  };
  assert.deepEqual(visibility(), [true, true, false]);
  culler.remove(far);
  parent.position.z = 20;
  camera.layers.enable(3);
  assert.deepEqual(visibility(), [false, true, true]);
  fixed.position.z = 5;
  culler.refresh(fixed);
  assert.deepEqual(visibility(), [false, true, false]);
  assert.throws(() => culler.add(child), /already/);
  culler.dispose();
  assert.deepEqual([child.visible, fixed.visible], [true, true]);
  assert.throws(visibility, /disposed/);
});

test("only opaque front faces occlude, and only with a resolution", () => {
  using culler = new SceneCuller();
  const target = makeMesh(0, 0, -40);
  culler.add(target);
  const isHiddenBy = (parameters: THREE.MeshBasicMaterialParameters, turn = 0) => {
    const wall = new THREE.InstancedMesh(new THREE.PlaneGeometry(30, 30), new THREE.MeshBasicMaterial(parameters), 1);
    wall.setMatrixAt(0, new THREE.Matrix4().makeRotationY(turn));
    wall.position.z = -20;
    culler.addOccluder(wall);
    culler.update(makeCamera());
    culler.removeOccluder(wall);
    return !target.visible;
  };
  assert.equal(isHiddenBy({}), false);
  culler.view.resolution = new THREE.Vector2(128, 128);
  assert.deepEqual([isHiddenBy({}), isHiddenBy({}, Math.PI)], [true, false]);
  assert.deepEqual(
    [isHiddenBy({ side: THREE.BackSide }), isHiddenBy({ side: THREE.DoubleSide }, Math.PI)],
    [false, true],
  );
  assert.deepEqual([isHiddenBy({ transparent: true }), isHiddenBy({ alphaTest: 0.5 })], [false, false]);
  assert.equal(culler.world.occluders.getStats().meshCount, 0);
});

test("what is off screen casts its shadow, in the shadow pass alone", () => {
  using culler = new SceneCuller();
  const source = makeInstances([0, 0, -5], [0, 60, -5], [0, -60, -5]);
  const [caster, nonCaster] = [makeMesh(0, 60, -5), makeMesh(0, 60, -5)];
  source.castShadow = caster.castShadow = true;
  const set = culler.addInstances(source);
  culler.add(caster);
  culler.add(nonCaster);
  const result = (lightDirection?: THREE.Vector3) => {
    culler.lightDirection = lightDirection;
    culler.update(makeCamera());
    return [getInstances(set.levels[0]), getInstances(set.shadowLevels[0]), caster.visible, nonCaster.visible];
  };
  assert.deepEqual(result(new THREE.Vector3(0, -1, 0)), [[0], [0, 1], true, false]);
  assert.deepEqual(result(), [[0], [], false, false]);
  assert.deepEqual(result(new THREE.Vector3(0, 1, 0)), [[0], [0, 2], false, false]);
  const { mesh } = set.shadowLevels[0];
  const countAfter = (hook: "onBeforeShadow" | "onAfterShadow") => {
    (mesh[hook] as () => void)();
    return mesh.count;
  };
  assert.deepEqual([mesh.count, countAfter("onBeforeShadow"), countAfter("onAfterShadow")], [0, 2, 0]);
});

test("levels hold the right matrices and colours while the camera, the instances and their parent move", () => {
  using culler = new SceneCuller({ bands });
  const random = createRng(1);
  const scatter = (): [number, number, number] => [random() * 160 - 80, random() * 10, random() * 160 - 80];
  const source = makeInstances(...Array.from({ length: 300 }, scatter));
  const camera = makeCamera();
  culler.removeInstances(culler.addInstances(makeInstances([0, 0, -5], [0, 0, -6])));
  source.position.x = 7;
  const set = culler.addInstances(source, { levels: [source, source] });
  const parent = new THREE.Group().add(set);
  assert.equal(set.position.x, 7);

  for (let frame = 0; frame < 30; frame++) {
    camera.rotation.y += 0.3;
    if (frame === 9) growMemory();
    if (frame % 5 === 4) parent.position.z += 3;
    if (frame % 3 === 2) {
      source.setMatrixAt(frame, new THREE.Matrix4().setPosition(...scatter()));
      source.setColorAt(frame, new THREE.Color(random(), random(), random()));
      source.instanceMatrix.needsUpdate = true;
    }
    const { version } = set.levels[1].mesh.instanceMatrix;
    culler.update(camera);
    assert.ok(set.levels[1].mesh.instanceMatrix.version > version);

    const frustum = new THREE.Frustum().setFromProjectionMatrix(
      camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
    );
    const expected: number[][] = [[], []];
    const matrix = new THREE.Matrix4();
    for (let i = 0; i < source.count; i++) {
      source.getMatrixAt(i, matrix);
      const box = new THREE.Box3().expandByPoint(new THREE.Vector3()).expandByScalar(0.5);
      box.applyMatrix4(matrix.premultiply(set.matrixWorld));
      if (frustum.intersectsBox(box)) expected[box.distanceToPoint(camera.position) > 10 ? 1 : 0].push(i);
    }
    assert.deepEqual(set.levels.map(getInstances), expected);
    for (const { mesh, instances, count } of set.levels) {
      assert.equal(mesh.count, count);
      for (const name of ["instanceMatrix", "instanceColor"] as const) {
        const getItem = ({ [name]: attribute }: THREE.InstancedMesh, i: number) =>
          attribute?.array.subarray(i * attribute.itemSize, (i + 1) * attribute.itemSize);
        instances
          .subarray(0, count)
          .forEach((instance, i) => assert.deepEqual(getItem(mesh, i), getItem(source, instance)));
      }
    }
  }
});
