import { Mesh, type InstancedMesh } from "three";
import { HIDDEN, type LevelLists } from "./level-lists.js";

const probe = new Mesh();

/**
 * Makes rays find every instance of the source once, under its own `instanceId`. Each level answers for the instances
 * that it draws, and the first for the hidden ones too. A shadow's list is empty to a ray.
 */
export function installSourceRaycast(seen: LevelLists, source: InstancedMesh, countInstances: () => number): void {
  seen.lists.forEach(({ mesh }, level) => {
    mesh.raycast = (raycaster, hits) => {
      const { geometry, material } = probe;
      probe.geometry = mesh.geometry;
      probe.material = mesh.material;
      for (let instanceId = 0, count = countInstances(); instanceId < count; instanceId++) {
        const drawnLevel = seen.getLevel(instanceId);
        if (level === (drawnLevel === HIDDEN ? 0 : drawnLevel)) {
          const first = hits.length;
          source.getMatrixAt(instanceId, probe.matrixWorld);
          probe.matrixWorld.premultiply(mesh.matrixWorld);
          probe.raycast(raycaster, hits);
          for (let i = first; i < hits.length; i++) Object.assign(hits[i], { object: mesh, instanceId });
        }
      }
      Object.assign(probe, { geometry, material });
    };
  });
}
