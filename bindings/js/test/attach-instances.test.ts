import assert from "node:assert/strict";
import { test } from "node:test";
import { attach } from "heed/three";
import * as THREE from "three";
import { about } from "heed";
import { createRng } from "../benchmarks/field.ts";
import { makeFixture, makeMesh } from "./attach-fixtures.ts";

const COUNT = 600;

/** Small boxes all round the camera. The red channel of each one's colour is its index. */
function makeForest() {
  const fixture = makeFixture();
  const forest = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial(), COUNT);
  const random = createRng(1);
  for (let i = 0; i < COUNT; i++) {
    forest.setMatrixAt(i, new THREE.Matrix4().setPosition(200 * random() - 100, 0, 200 * random() - 100));
    forest.setColorAt(i, new THREE.Color(i, 0, 0));
  }
  const attachment = attach(fixture.renderer, fixture.scene.add(forest));
  /** The instances of the last draw of the forest, whose matrices must be the forest's. */
  const renderInstances = (camera?: THREE.Camera): number[] => {
    const mesh = fixture.render(camera).findLast((object) => object.id === forest.id) as THREE.InstancedMesh;
    return Array.from({ length: mesh.count }, (_, i) => {
      const index = mesh.getColorAt(i, new THREE.Color()).r;
      assert.deepEqual(mesh.getMatrixAt(i, new THREE.Matrix4()), forest.getMatrixAt(index, new THREE.Matrix4()));
      return index;
    });
  };
  return { ...fixture, forest, attachment, renderInstances, [Symbol.dispose]: () => attachment.detach() };
}
type Forest = ReturnType<typeof makeForest>;

/** The instances whose boxes touch any of the cameras' frustums, by three.js's own test. */
function listVisible(forest: THREE.InstancedMesh, cameras: THREE.Camera[], margin = 0): number[] {
  const frustums = cameras.map(({ projectionMatrix, matrixWorldInverse }) =>
    new THREE.Frustum().setFromProjectionMatrix(
      projectionMatrix.clone().multiply(matrixWorldInverse).multiply(forest.matrixWorld),
    ),
  );
  const bounds = new THREE.Box3().setFromBufferAttribute(forest.geometry.attributes.position as THREE.BufferAttribute);
  return Array.from({ length: forest.count }, (_, i) => i).filter((i) => {
    const box = bounds.clone().applyMatrix4(forest.getMatrixAt(i, new THREE.Matrix4()));
    return frustums.some((frustum) => frustum.intersectsBox(box.clone().expandByScalar(margin)));
  });
}

test("a pass draws the visible instances in order, and follows every change", () => {
  using fixture = makeForest();
  const { forest, camera, attachment, renderInstances } = fixture;
  const moveInstance = (index: number, z: number) => {
    forest.setMatrixAt(index, new THREE.Matrix4().setPosition(0, 0, z));
    forest.instanceMatrix.addUpdateRange(16 * index, 16);
    forest.instanceMatrix.needsUpdate = true;
  };
  const changes = [
    () => (forest.count = 300),
    () => (forest.count = COUNT),
    () => [1, 2, 3, 4].forEach((index) => moveInstance(index, -10 * index)),
    () => moveInstance(2, 1e9),
    () =>
      (forest.instanceMatrix = new THREE.InstancedBufferAttribute(
        forest.instanceMatrix.array.map((value, i) => (i % 16 === 12 ? -value : value)),
        16,
      )),
    () => (camera.rotation.y = 2),
    () => forest.rotateY(1).scale.set(-0.5, 3, 2),
    () => forest.geometry.scale(20, 1, 1),
    () => Object.assign(camera, { fov: 150 }).updateProjectionMatrix(),
  ];
  for (const change of changes) {
    for (let i = 0; i < 4; i++) fixture.render();
    change();
    const actual = renderInstances();
    // Beyond the visible ones, it may draw only those within the far plane's rounding margin.
    const [required, allowed] = [0, 0.1].map((margin) => listVisible(forest, [camera], margin));
    const expected = allowed.filter((i) => required.includes(i) || actual.includes(i));
    assert.deepEqual(actual, expected, String(change));
    assert.equal(attachment.getStats().culledInstanceCount, forest.count - actual.length);
    assert.ok(actual.length > 10 && forest.instanceMatrix.updateRanges.length <= 1);
  }
});

test("a moving view reuses uploads, and never lacks a visible instance", () => {
  for (const far of [100, 1e9]) {
    using fixture = makeForest();
    const { forest, scene, camera, renderer, drawn } = fixture;
    Object.assign(camera, { far }).updateProjectionMatrix();
    fixture.render();
    const random = createRng(2);
    const uploads = new Set<string>();
    const velocity = new THREE.Vector3();
    for (let frame = 0; frame < 200; frame++) {
      if (frame % 20 === 0)
        velocity.set(random() - 0.5, random() - 0.5, random() - 0.5).multiplyScalar(frame % 60 === 0 ? 20 : 1);
      camera.rotateY(velocity.x / 100).translateZ(velocity.y / 4);
      forest.position.x += velocity.z / 10;
      renderer.render(scene, camera);
      const mesh = drawn.at(-1) as THREE.InstancedMesh;
      const actual = new Set(Array.from({ length: mesh.count }, (_, i) => mesh.getColorAt(i, new THREE.Color()).r));
      const required = listVisible(forest, [camera]);
      assert.deepEqual(
        required.filter((i) => !actual.has(i)),
        [],
      );
      assert.ok(actual.size <= 1.25 * required.length + 2);
      uploads.add([mesh.uuid, mesh.instanceMatrix.version].join());
    }
    assert.ok(far > 100 || uploads.size < 100, String(uploads.size));
  }
});

test("the game's mesh, arrays and raycasts stay as they are, and its children are drawn", () => {
  using fixture = makeForest();
  const { forest, scene, render } = fixture;
  const child = makeMesh(0, 0, -5);
  forest.add(child, makeMesh(0, 0, 5));
  const raycaster = new THREE.Raycaster(
    new THREE.Vector3().fromArray(forest.instanceMatrix.array, 16 * 7 + 12).setY(9),
  );
  raycaster.ray.direction.set(0, -1, 0);
  const describe = () => [
    [
      forest.count,
      forest.instanceMatrix.version,
      forest.instanceMatrix.array.slice(),
      forest.instanceColor?.array.slice(),
    ],
    raycaster.intersectObject(scene.children[0], false).map((hit) => [hit.object === forest, hit.instanceId]),
  ];
  const expected = describe();
  child.onBeforeRender = () => assert.deepEqual(describe(), expected);
  assert.deepEqual(new Set(render().map((object) => object.id)), new Set([forest.id, child.id]));
  assert.deepEqual([describe(), forest.children.length], [expected, 2]);
  assert.deepEqual(expected[1][0], [true, 7]);
});

test("each shadow face has its own instances, and a headset has those of both eyes", () => {
  using fixture = makeForest();
  const { forest, scene, camera, renderer, renderInstances } = fixture;
  const light = Object.assign(new THREE.PointLight(0xffffff, 1, 60), { castShadow: true });
  scene.add(light.translateY(9));
  forest.castShadow = true;
  fixture.render();
  const { renderBufferDirect } = renderer as { renderBufferDirect: unknown };
  const meshes = new Set<THREE.Object3D>();
  renderer.renderBufferDirect = (drawCamera, _scene, _geometry, _material, mesh) => {
    assert.equal(Reflect.get(mesh, "count"), listVisible(forest, [drawCamera]).length);
    meshes.add(mesh);
  };
  renderer.render(scene, camera);
  assert.equal(meshes.size, 7);
  Object.assign(renderer, { renderBufferDirect });
  const eyes = [0.3, -0.3].map((turn) => {
    const eye = Object.assign(camera.clone().rotateY(turn), { viewport: new THREE.Vector4(0, 0, 9, 9) });
    eye.updateMatrixWorld();
    return eye;
  });
  assert.deepEqual(renderInstances(new THREE.ArrayCamera(eyes)), listVisible(forest, eyes));
});

test("an instance whose matrix is not finite or not affine is drawn, and harms no other", () => {
  using fixture = makeForest();
  const { forest, renderInstances } = fixture;
  const visible = renderInstances();
  const hidden = Array.from({ length: 9 }, (_, i) => i).filter((i) => !visible.includes(i));
  [forest.instanceMatrix.array[16 * hidden[0] + 13], forest.instanceMatrix.array[16 * hidden[1]]] = [NaN, Infinity];
  forest.instanceMatrix.array[16 * hidden[2] + 15] = -1;
  forest.instanceMatrix.needsUpdate = true;
  assert.deepEqual(
    renderInstances(),
    [...visible, ...hidden.slice(0, 3)].sort((a, b) => a - b),
  );
});

test("instances that keep moving are culled only if they have many vertices, or once they rest", () => {
  for (const hasManyVertices of [false, true]) {
    using fixture = makeForest();
    const { forest, attachment, render } = fixture;
    if (hasManyVertices) forest.geometry = new THREE.BoxGeometry(1, 1, 1, 3, 3, 3);
    for (let frame = 0; frame < 3; frame++) {
      forest.instanceMatrix.needsUpdate = true;
      render();
    }
    const { culledInstanceCount, blockers } = attachment.getStats();
    assert.deepEqual([culledInstanceCount > 0, blockers.length], hasManyVertices ? [true, 0] : [false, 1]);
    for (let i = 0; i < 4; i++) render();
    assert.ok(attachment.getStats().culledInstanceCount > 0);
  }
});

test("a LOD chooses among instanced levels in the same frame", () => {
  using fixture = makeForest();
  const { forest, scene, camera, renderer, drawn, render } = fixture;
  const impostor = makeMesh(0, 0, 0);
  scene.add(new THREE.LOD().addLevel(forest).addLevel(impostor, 50));
  render();
  for (const [z, expected] of [
    [60, impostor],
    [0, forest],
  ] as const) {
    camera.position.z = z;
    drawn.length = 0;
    renderer.render(scene, camera);
    assert.deepEqual(
      drawn.map((object) => object.id),
      [expected.id],
    );
  }
});

test("a mesh whose pixels could change is drawn whole, and the statistics say why", () => {
  const cases: [RegExp, (fixture: Forest) => unknown][] = [
    [/frustumCulled/, ({ forest }) => (forest.frustumCulled = false)],
    [/visibility test/, ({ forest }) => (forest.intersectsFrustum = () => true)],
    [/callback/, ({ forest }) => (forest.onBeforeRender = () => undefined)],
    [/custom shader/, ({ forest }) => (forest.material.onBeforeCompile = () => undefined)],
    [/custom shader/, ({ scene }) => (scene.overrideMaterial = new THREE.ShaderMaterial())],
    [/wireframe/, ({ forest }) => (forest.material.wireframe = true)],
    [/morph/, ({ forest }) => (forest.morphTexture = new THREE.DataTexture())],
    [
      /instanced attributes/,
      ({ forest }) => forest.instanceColor && forest.geometry.setAttribute("color", forest.instanceColor),
    ],
    [
      /Float32Array/,
      ({ forest }) => (forest.instanceColor = new THREE.InstancedBufferAttribute(new Uint8Array(3 * COUNT), 3)),
    ],
    [/dynamic/, ({ forest }) => Object.assign(forest.geometry.attributes.position, { usage: THREE.DynamicDrawUsage })],
    [/multiple render targets/, ({ renderer }) => Object.assign(renderer, { getMRT: () => ({}) })],
  ];
  for (const [pattern, change] of cases) {
    using fixture = makeForest();
    change(fixture);
    assert.ok(fixture.render()[0] === fixture.forest, String(change));
    const [{ saving, reason, object }, ...others] = fixture.attachment.getStats().blockers;
    assert.ok(saving === "instances" && object === fixture.forest && others.length === 0);
    assert.match(reason, pattern);
  }
});

test("removing a mesh frees its copies", () => {
  using fixture = makeForest();
  const { forest, scene, render } = fixture;
  forest.instanceMatrix = new THREE.InstancedBufferAttribute(new Float32Array(16 * 20_000), 16);
  forest.instanceMatrix.array.set(
    Array.from({ length: COUNT }, () => new THREE.Matrix4().setPosition(0, 0, 9).elements).flat(),
  );
  forest.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 20);
  const sizes = Array.from({ length: 8 }, () => {
    let isDisposed = false;
    scene.add(forest);
    render()[0].addEventListener("dispose" as never, () => (isDisposed = true));
    scene.remove(forest);
    render();
    assert.ok(isDisposed);
    return about().memoryBytes;
  });
  assert.equal(sizes[7], sizes[1]);
});
