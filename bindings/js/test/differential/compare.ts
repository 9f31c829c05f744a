import * as THREE from "three";
import type { RandomScene } from "./random-scene.ts";

/** All that a game can see of a scene after a render: its shape, matrices and `visible`, and what rays hit. */
export function describeScene({ scene, camera }: RandomScene): string[] {
  const objects: THREE.Object3D[] = [];
  scene.traverse((object) => objects.push(object));
  const lines = objects.map((object, i) => [i, object.type, object.visible, ...object.matrixWorld.elements].join());
  const raycaster = new THREE.Raycaster();
  raycaster.camera = camera;
  for (let turn = 0; turn < 6; turn++) {
    raycaster.set(new THREE.Vector3(0, 2, 0), new THREE.Vector3(Math.cos(turn), 0, Math.sin(turn)));
    for (const { object, distance, instanceId, batchId } of raycaster.intersectObject(scene)) {
      lines.push(["hit", turn, objects.indexOf(object), distance, instanceId, batchId].join());
    }
  }
  return lines;
}

export function assertScenesEqual(baseline: RandomScene, withHeed: RandomScene, label: string): void {
  const [expected, actual] = [describeScene(baseline), describeScene(withHeed)];
  for (let i = 0; i < Math.max(expected.length, actual.length); i++) {
    if (expected[i] !== actual[i]) throw new Error(`${label}: ${actual[i]} should be ${expected[i]}`);
  }
}
