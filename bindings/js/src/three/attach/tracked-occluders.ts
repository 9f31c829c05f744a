import { Matrix4, type Frustum, type InstancedMesh, type Mesh, type Object3D, type Scene } from "three";
import { HeedError, OccluderScene, type Id } from "../../index.js";
import { hasCustomShader, isSeen, isSolid, getMaterials } from "../materials.js";
import { checkRigid, isRigid, MeshOccluders, getVersion } from "../mesh-occluders.js";
import { hasRenderCallback } from "./callbacks.js";
import type { Pass } from "./pass.js";
import { findObject, isMesh, type SceneNode } from "./scene-node.js";
import type { StatsRecorder } from "./stats.js";

interface TrackedOccluder {
  /** How many calls of `add` include the mesh. */
  referenceCount: number;
  ids: Id[];
  shape: unknown[];
  readonly matrixWorld: Matrix4;
  instanceVersion: number | undefined;
}

function createTrackedOccluder(): TrackedOccluder {
  return { referenceCount: 0, ids: [], shape: [], matrixWorld: new Matrix4(), instanceVersion: 0 };
}

function isShown(mesh: Mesh): boolean {
  return mesh.visible && getMaterials(mesh).some(isSeen);
}

/** All that the prepared triangles depend on. */
function getShapeKey(mesh: Mesh, isStandIn: boolean): unknown[] {
  const { index, attributes, drawRange, groups } = mesh.geometry;
  const { count, instanceMatrix } = mesh as Partial<InstancedMesh>;
  const shape: unknown[] = [attributes.position, getVersion(attributes.position), index, index?.version];
  shape.push(drawRange.start, drawRange.count, count, instanceMatrix, isStandIn, Array.isArray(mesh.material));
  for (const group of groups) shape.push(group.start, group.count, group.materialIndex);
  for (const material of getMaterials(mesh)) shape.push(isSolid(material, isStandIn), material.side);
  return shape;
}

/** Whether a renderer reaches the mesh whatever its own `visible` says, and draws it unclipped. */
function isReached(mesh: Mesh, scene: Scene): boolean {
  let step = mesh.parent;
  // A LOD chooses its level during the traversal, which is too late.
  while (step && step !== scene && step.visible && !("isLOD" in step || "isClippingGroup" in step)) {
    step = step.parent;
  }
  return step === scene;
}

/** three.js culls by a sphere that may be out of date, and the mesh then hides nothing. */
function isDrawn(mesh: Mesh, frustum: Frustum): boolean {
  return mesh.visible && (!mesh.frustumCulled || frustum.intersectsObject(mesh));
}

/** Whether nothing moves the mesh's pixels, or their depths, away from its triangles. */
function isDrawnUndisplaced(mesh: Mesh): boolean {
  const isShifted = getMaterials(mesh).some((material) => material.polygonOffset || hasCustomShader(material));
  return isRigid(mesh) && !hasRenderCallback(mesh) && !isShifted;
}

/** The meshes of a model that can occlude. */
function listRigidMeshes(model: Object3D): Mesh[] {
  if (isMesh(model)) checkRigid(model);
  const meshes: Mesh[] = [];
  model.traverse((part) => isMesh(part) && isRigid(part) && meshes.push(part));
  if (meshes.length === 0) {
    throw new TypeError(
      `heed: an occluder must be or contain a rigid Mesh, got ${model.type} "${model.name}" with none`,
    );
  }
  return meshes;
}

/** Occluders that hide things only while, and only where, three.js draws them. Those out of view cost nothing. */
export class TrackedOccluders {
  readonly scene = new OccluderScene();
  readonly #stats: StatsRecorder;
  readonly #meshes = new MeshOccluders(this.scene);
  readonly #models = new Map<Object3D, Mesh[]>();
  readonly #tracked = new Map<Object3D, TrackedOccluder>();
  /** Only a mesh that was passed to `add` itself: a model's invisible parts are often colliders or variants. */
  readonly #standIns = new Set<Mesh>();
  #enabled = new Set<TrackedOccluder>();

  constructor(stats: StatsRecorder) {
    this.#stats = stats;
  }

  add(model: Object3D): void {
    if (this.#models.has(model)) {
      throw new Error(`heed: ${model.type} "${model.name}" is already an occluder`);
    }
    const meshes = listRigidMeshes(model);
    this.#models.set(model, meshes);
    if (meshes[0] === model && !isShown(meshes[0])) this.#standIns.add(meshes[0]);
    for (const mesh of meshes) {
      const tracked = this.#tracked.get(mesh) ?? createTrackedOccluder();
      tracked.referenceCount++;
      this.#tracked.set(mesh, tracked);
    }
  }

  remove(model: Object3D): void {
    const meshes = this.#models.get(model);
    if (!meshes) {
      throw new Error(`heed: ${model.type} "${model.name}" is not an occluder`);
    }
    this.#models.delete(model);
    if (isMesh(model)) this.#standIns.delete(model);
    for (const mesh of meshes) {
      const tracked = this.#tracked.get(mesh);
      if (tracked && --tracked.referenceCount === 0) {
        this.#tracked.delete(mesh);
        this.#enabled.delete(tracked);
        if (this.#meshes.has(mesh)) this.#meshes.remove(mesh);
      }
    }
  }

  /** Switches on those among `nodes` that an eye of the pass draws, and returns whether there are any. */
  update(nodes: readonly SceneNode[], pass: Pass, eyeIndex: number): boolean {
    for (const mesh of this.#standIns) {
      if (isShown(mesh)) this.#standIns.delete(mesh);
    }
    const enabled = new Set<TrackedOccluder>();
    findObject(nodes, (object) => {
      const tracked = this.#tracked.get(object);
      if (tracked && isMesh(object) && this.#refresh(object, tracked, pass, eyeIndex)) enabled.add(tracked);
      return false;
    });
    for (const tracked of this.#enabled) {
      if (!enabled.has(tracked)) this.scene.setLayers(tracked.ids, 0);
    }
    this.#enabled = enabled;
    return enabled.size > 0;
  }

  /** Switches the mesh on, and returns true, if it occludes for this eye. */
  #refresh(mesh: Mesh, tracked: TrackedOccluder, pass: Pass, eyeIndex: number): boolean {
    const isStandIn = this.#standIns.has(mesh);
    const isOnLayer = mesh.layers.test(pass.eyes[eyeIndex].layers) && mesh.layers.test(pass.camera.layers);
    if (!(isOnLayer && isReached(mesh, pass.scene) && (isStandIn || isDrawn(mesh, pass.frustums[eyeIndex])))) {
      return false;
    }
    if (!isDrawnUndisplaced(mesh)) {
      this.#stats.addBlocker(
        "occlusion",
        "this occluder is deformed, or has polygonOffset, a shader or a callback",
        mesh,
      );
      return false;
    }
    const hasChanged = this.#syncTriangles(mesh, tracked, isStandIn);
    if (tracked.ids.length === 0) {
      this.#stats.addBlocker("occlusion", "this occluder has no solid triangles that heed can read", mesh);
    } else if (hasChanged || !this.#enabled.has(tracked)) {
      this.scene.setLayers(tracked.ids, -1);
    }
    return tracked.ids.length > 0;
  }

  /** Returns whether the triangles or their transforms have changed. */
  #syncTriangles(mesh: Mesh, tracked: TrackedOccluder, isStandIn: boolean): boolean {
    const shape = getShapeKey(mesh, isStandIn);
    const instanceVersion = (mesh as Partial<InstancedMesh>).instanceMatrix?.version;
    const hasMoved = !tracked.matrixWorld.equals(mesh.matrixWorld) || tracked.instanceVersion !== instanceVersion;
    const hasNewShape = shape.length !== tracked.shape.length || shape.some((value, i) => value !== tracked.shape[i]);
    if (hasNewShape) {
      if (this.#meshes.has(mesh)) this.#meshes.remove(mesh);
      tracked.shape = shape;
      tracked.ids = this.#prepare(mesh, isStandIn);
    } else if (hasMoved && tracked.ids.length > 0) {
      this.#meshes.move(mesh);
    }
    if (hasMoved) tracked.matrixWorld.copy(mesh.matrixWorld);
    tracked.instanceVersion = instanceVersion;
    return hasNewShape || hasMoved;
  }

  /** Triangles that heed rejects, such as those with a NaN, hide nothing. They must not stop the render. */
  #prepare(mesh: Mesh, isStandIn: boolean): Id[] {
    try {
      return this.#meshes.add(mesh, isStandIn);
    } catch (error) {
      if (error instanceof HeedError) return [];
      throw error;
    }
  }
}
