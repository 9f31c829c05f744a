import type { Object3D } from "three";
import { computePose, invalidatePose, isAtRest, POSE_NUMBERS, readPose, updatePose } from "../pose.js";
import { hasMatrixCallback } from "./callbacks.js";
import { isDefaultMesh, Role, type Renderable, type SceneNode } from "./scene-node.js";
import { NodeKind, SceneNodes, Visit } from "./scene-nodes.js";
import type { StatsRecorder } from "./stats.js";

/** Whether the object's world matrix depends on more than its pose and the parent that the traversal came from. */
function isStale(object: Object3D, parent: Object3D | null): boolean {
  return object.matrixWorldNeedsUpdate || !object.matrixWorldAutoUpdate || object.parent !== parent;
}

/**
 * Follows a scene graph by comparing it with a record of its last traversal. It needs no events and no setters, so it sees
 * every change, however the game made it. It does not compare frozen nodes, which are those that are static and whose
 * records are complete.
 */
export class SceneTree {
  readonly nodes: SceneNodes;
  readonly #stats: StatsRecorder;
  #hasRunGameCode = false;
  #visitedCount = 0;
  #computedCount = 0;

  constructor(scene: Object3D, stats: StatsRecorder) {
    this.nodes = new SceneNodes(scene);
    this.#stats = stats;
  }

  /** Leaves every matrix as `scene.updateMatrixWorld()` would, and the spheres up to date. */
  update(): void {
    this.nodes.spheres.refreshArray();
    this.#hasRunGameCode = false;
    this.#visitedCount = this.#computedCount = 0;
    this.#update(this.nodes.root, null, false, false);
    this.#stats.counts.skippedMatrixCount += this.nodes.count - this.#computedCount;
    this.#recordCounts();
    // A constraint, say, may have moved objects that the traversal had already passed.
    if (this.#hasRunGameCode as boolean) this.read();
  }

  /** Brings the spheres up to date with the world matrices as they are. */
  read(): void {
    this.#visitedCount = 0;
    this.readSubtree(this.nodes.root.object);
    this.#recordCounts();
  }

  /** The same for an object and its descendants. */
  readSubtree(object: Object3D): void {
    const node = this.nodes.find(object);
    this.nodes.spheres.refreshArray();
    if (node) this.#read(node, false);
  }

  #recordCounts(): void {
    this.#stats.counts.objectCount = this.nodes.count;
    this.#stats.counts.staticCount = this.nodes.count - this.#visitedCount;
  }

  /** `isForced` is three.js's `force`: it would compute the world matrix, whether or not that changes it. */
  #update(node: SceneNode, parent: Object3D | null, isForced: boolean, hasParentMoved: boolean): void {
    const { object } = node;
    const { poses } = this.nodes;
    const offset = node.slot * POSE_NUMBERS;
    if (node.isUnmanaged()) {
      object.updateMatrixWorld(isForced);
      this.nodes.spheres.refreshArray();
      this.#markUnmanaged(node);
      this.#computedCount++;
      this.#hasRunGameCode ||= node.find(hasMatrixCallback) !== undefined;
      return;
    }
    const isDue = isForced || object.matrixAutoUpdate || object.matrixWorldNeedsUpdate;
    let hasMoved: boolean;
    if (isDue) {
      hasMoved = updatePose(object, poses, offset, hasParentMoved || isStale(object, parent));
      if (hasMoved) object.matrixWorldNeedsUpdate = false;
      if (hasMoved) this.#computedCount++;
    } else {
      hasMoved = readPose(object, poses, offset);
      invalidatePose(poses, offset);
    }
    this.#finishVisit(node, isForced ? Visit.forced : Visit.update, isDue ? Visit.forced : Visit.update, hasMoved);
  }

  #read(node: SceneNode, hasParentMoved: boolean): void {
    if (node.isUnmanaged()) {
      this.#markUnmanaged(node);
      return;
    }
    const { poses } = this.nodes;
    const offset = node.slot * POSE_NUMBERS;
    const hasMoved = readPose(node.object, poses, offset);
    if (hasParentMoved) invalidatePose(poses, offset);
    this.#finishVisit(node, Visit.read, Visit.read, hasMoved);
  }

  /** Updates the node's sphere, visits its children, and decides how the next traversal treats it. */
  #finishVisit(node: SceneNode, visit: Visit, childVisit: Visit, hasMoved: boolean): void {
    const { object, slot, isStatic } = node;
    const hasFinalSphere = this.#updateSphere(node, hasMoved);
    const hasChildren = object.children.length > 0 || node.childSlots.length > 0;
    const areChildrenFrozen = !hasChildren || this.#visitChildren(node, childVisit, hasMoved);
    const isLeaf = node.role === Role.drawable && !hasChildren && !node.isInstanced;
    // The flag must be read in every traversal, which a static parent would prevent by freezing.
    const isFlagged = isLeaf && object.static && !isStatic && !node.parent?.isStatic;
    const isFrozen = (isStatic || isFlagged) && hasFinalSphere && areChildrenFrozen;
    // The fast path for leaves never freezes a node, so a static one takes it only once it is frozen.
    const kind = isLeaf && isFrozen === isStatic ? NodeKind.leaf : NodeKind.general;
    this.nodes.kinds[slot] = isFlagged ? NodeKind.flaggedLeaf : kind;
    this.nodes.frozenVisits[slot] = isFrozen ? visit : Visit.none;
    this.#visitedCount++;
  }

  /** Returns whether later traversals can skip all of them without reading them. */
  #visitChildren(node: SceneNode, visit: Visit, hasMoved: boolean): boolean {
    const { nodes } = this;
    nodes.syncChildren(node);
    const { object, childObjects, childSlots } = node;
    let areAllFrozen = true;
    for (let i = 0; i < childSlots.length; i++) {
      const slot = childSlots[i];
      const child = childObjects[i];
      const kind = nodes.kinds[slot];
      const isFrozen = nodes.frozenVisits[slot] >= visit && !hasMoved;
      if (isFrozen && (kind !== NodeKind.flaggedLeaf || (child.static && child.children.length === 0))) {
        continue;
      }
      if (visit === Visit.read) {
        this.#read(nodes.get(slot), hasMoved);
      } else if (kind !== NodeKind.leaf || !this.#updateDefaultMesh(child, slot, object, hasMoved)) {
        this.#update(nodes.get(slot), object, visit === Visit.forced, hasMoved);
      } else if (nodes.frozenVisits[slot] !== Visit.none) {
        nodes.frozenVisits[slot] = visit;
      }
      areAllFrozen &&= nodes.frozenVisits[slot] !== Visit.none;
    }
    return areAllFrozen;
  }

  /** A fast path through `#update` for most of most scenes. Returns whether the mesh qualifies for it. */
  #updateDefaultMesh(mesh: Renderable, slot: number, parent: Object3D, hasParentMoved: boolean): boolean {
    const sphere = mesh.geometry?.boundingSphere;
    if (!sphere || mesh.static || !isDefaultMesh(mesh, parent)) {
      return false;
    }
    const { poses, spheres } = this.nodes;
    const offset = slot * POSE_NUMBERS;
    this.#visitedCount++;
    if (hasParentMoved || !isAtRest(mesh, poses, offset)) {
      computePose(mesh, poses, offset);
      mesh.matrixWorldNeedsUpdate = false;
      this.#computedCount++;
    } else if (spheres.isComputedFrom(slot, sphere)) {
      return true;
    }
    spheres.set(slot, sphere, mesh.matrixWorld);
    return true;
  }

  /** Returns false if three.js has yet to compute the sphere, or if it follows instances, which may move. */
  #updateSphere(node: SceneNode, hasMoved: boolean): boolean {
    if (node.role === Role.container) {
      return true;
    }
    const { spheres } = this.nodes;
    const sphere = node.getCullingSphere();
    if (!sphere) {
      spheres.setAlwaysVisible(node.slot);
    } else if (hasMoved || !spheres.isComputedFrom(node.slot, sphere)) {
      spheres.set(node.slot, sphere, node.object.matrixWorld);
    }
    return sphere !== null && node.object.boundingSphere === undefined;
  }

  #markUnmanaged(node: SceneNode): void {
    const { nodes } = this;
    nodes.removeChildren(node);
    nodes.thaw(node);
    invalidatePose(nodes.poses, node.slot * POSE_NUMBERS);
    nodes.spheres.setAlwaysVisible(node.slot);
    this.#visitedCount++;
    this.#stats.addUnmanaged(node.object);
  }
}
