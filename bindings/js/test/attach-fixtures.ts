// What the tests of `attach` share: a renderer whose draws are only recorded, and a camera that looks down -Z.
import * as THREE from "three";
import { makeStubRenderer } from "../benchmarks/stub-renderer.ts";
import "./fixtures.ts";

export function makeMesh(x: number, y: number, z: number, parameters?: THREE.MeshBasicMaterialParameters) {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial(parameters));
  mesh.position.set(x, y, z);
  return mesh;
}

export function makeFixture(scene = new THREE.Scene()) {
  const drawn: THREE.Object3D[] = [];
  const renderer = makeStubRenderer((_camera, _scene, _geometry, _material, object) => drawn.push(object));
  const camera = new THREE.PerspectiveCamera(60, 1, 0.1, 100);
  renderer.shadowMap.enabled = true;
  /** Twice, since heed culls nothing until three.js has computed its sphere. */
  const render = (by: THREE.Camera = camera) => {
    renderer.render(scene, by);
    drawn.length = 0;
    renderer.render(scene, by);
    return [...drawn];
  };
  return { scene, renderer, camera, drawn, render };
}

/** A wall that fills the camera's view. */
export function makeWall() {
  const wall = makeMesh(0, 0, -5);
  wall.scale.set(9, 9, 1);
  return wall;
}
