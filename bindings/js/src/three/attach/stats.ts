import { Object3D } from "three";

/** Why heed could not skip some work. */
export interface Blocker {
  /** The work: updating matrices, traversing what is out of view, drawing what is occluded, or single instances. */
  saving: "matrices" | "traversal" | "occlusion" | "instances";
  /** The cause, in English. */
  reason: string;
  /** The object that causes it. There is none if a setting of the renderer or of the pass does. */
  object: Object3D | undefined;
}

/** Describes the last render of the scene, with its shadow passes and nested renders. */
export interface AttachmentStats {
  /** Traversals of the scene: one for each camera, mirror, and face or cascade of a shadow. */
  passCount: number;
  /** The scene's objects, without the descendants of those that heed leaves to three.js. */
  objectCount: number;
  /** Objects that were not compared with the last render, because they are static. */
  staticCount: number;
  /** Objects whose matrices were not computed. */
  skippedMatrixCount: number;
  /** Objects that the renderer did not reach, summed over the passes. */
  culledCount: number;
  /** Meshes in a frustum that occluders hid, summed over the passes. */
  occludedCount: number;
  /** Instances that were not drawn although their mesh was in view, summed over the passes. */
  culledInstanceCount: number;
  /** Each cause once. */
  blockers: Blocker[];
}

function createCounts(): Omit<AttachmentStats, "blockers"> {
  return {
    passCount: 0,
    objectCount: 0,
    staticCount: 0,
    skippedMatrixCount: 0,
    culledCount: 0,
    occludedCount: 0,
    culledInstanceCount: 0,
  };
}

function describeUnmanaged(object: Object3D): string {
  if (!(object instanceof Object3D)) {
    return "it comes from another copy of three.js than the one that heed imports";
  }
  return "isBundleGroup" in object ? "it is a BundleGroup" : "it overrides updateMatrix or updateMatrixWorld";
}

/** Collects one render's statistics. What is costly to work out waits for `read`. */
export class StatsRecorder {
  counts = createCounts();
  #blockers: Blocker[] = [];
  #unmanagedObjects: Object3D[] = [];

  reset(): void {
    this.counts = createCounts();
    this.#blockers = [];
    this.#unmanagedObjects = [];
  }

  addBlocker(saving: Blocker["saving"], reason: string, object?: Object3D): void {
    this.#blockers.push({ saving, reason, object });
  }

  addUnmanaged(object: Object3D): void {
    this.#unmanagedObjects.push(object);
  }

  read(): AttachmentStats {
    // A camera that carries nothing has no work to skip.
    const unmanaged = this.#unmanagedObjects
      .filter((object) => !("isCamera" in object) || object.children.length > 0)
      .map((object): Blocker => ({ saving: "matrices", reason: describeUnmanaged(object), object }));
    const entries = [...this.#blockers, ...unmanaged].map(
      (blocker) => [[blocker.saving, blocker.reason, blocker.object?.id].join(), blocker] as const,
    );
    return { ...this.counts, blockers: [...new Map(entries).values()] };
  }
}
