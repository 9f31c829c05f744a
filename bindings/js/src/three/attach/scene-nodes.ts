import type { Object3D } from "three";
import { POSE_NUMBERS, resetPose } from "../pose.js";
import { SceneNode } from "./scene-node.js";
import { WorldSpheres } from "./world-spheres.js";

const FIRST_CAPACITY = 256;

/** Which path a traversal takes through a node. */
export const NodeKind = {
  general: 0,
  /** A managed drawable without children or instances, which may take the fast path. */
  leaf: 1,
  /** The same with `Object3D.static` on. The game may clear that or add children without notice, so both are read. */
  flaggedLeaf: 2,
} as const;

/** What a traversal does to a node. Each does at least the work of those before it. */
export const Visit = {
  none: 0,
  /** Takes the world matrix as it is. */
  read: 1,
  /** Computes the matrices if the object asks for it. */
  update: 2,
  /** Computes the matrices. */
  forced: 3,
} as const;
export type Visit = (typeof Visit)[keyof typeof Visit];

function copyInto<Values extends Uint8Array | Uint32Array | Float64Array>(larger: Values, values: Values): Values {
  larger.set(values);
  return larger;
}

/** The nodes of a scene graph, and their arrays by slot. Adding a node may replace the arrays. */
export class SceneNodes {
  readonly root: SceneNode;
  /** A free slot has no node. */
  readonly bySlot: (SceneNode | undefined)[] = [];
  readonly spheres = new WorldSpheres();
  poses = new Float64Array(0);
  /** The root's is its own. */
  parentSlots = new Uint32Array(0);
  kinds = new Uint8Array(0);
  /** The `Visit` that froze each node's subtree. Until an ancestor moves, only a greater one could change it. */
  frozenVisits = new Uint8Array(0);
  readonly #freeSlots: number[] = [];
  readonly #byObject = new Map<Object3D, SceneNode>();
  /** The arguments of `setStatic`, which outlast an object's node. */
  readonly #staticSettings = new WeakMap<Object3D, boolean>();

  constructor(scene: Object3D) {
    this.root = this.#add(scene, undefined);
  }

  get count(): number {
    return this.bySlot.length - this.#freeSlots.length;
  }

  /** `slot` must be in use. */
  get(slot: number): SceneNode {
    return this.bySlot[slot] as SceneNode;
  }

  find(object: Object3D): SceneNode | undefined {
    return this.#byObject.get(object);
  }

  setStatic(object: Object3D, isStatic: boolean): void {
    this.#staticSettings.set(object, isStatic);
    this.refresh(object);
  }

  /** Makes the next traversal compare the object, its descendants, and both its recorded and its current ancestors. */
  refresh(object: Object3D): void {
    const node = this.find(object);
    if (node) this.#thawSubtree(node);
    for (let ancestor = node?.parent; ancestor; ancestor = ancestor.parent) {
      this.thaw(ancestor);
    }
    for (let { parent } = object; parent; parent = parent.parent) {
      const ancestor = this.find(parent);
      if (ancestor) this.thaw(ancestor);
    }
  }

  thaw({ slot }: SceneNode): void {
    this.kinds[slot] = NodeKind.general;
    this.frozenVisits[slot] = Visit.none;
  }

  /** Gives the node its object's children. Those that stay in order keep their nodes, and are not read. */
  syncChildren(node: SceneNode): void {
    const objects = node.object.children;
    if (node.childSlots.length === 0) [node.childObjects, node.childSlots] = [[], []];
    const recorded = node.childObjects;
    for (let i = 0; i < objects.length; i++) {
      if (i === recorded.length || recorded[i] !== objects[i]) this.#moveChildTo(node, objects[i], i);
    }
    if (recorded.length > objects.length) this.removeChildren(node, objects.length);
  }

  /** Removes the children from index `start` up to `end`. */
  removeChildren(node: SceneNode, start = 0, end = node.childSlots.length): void {
    if (start < end) {
      node.childObjects.splice(start, end - start);
      node.childSlots.splice(start, end - start).forEach((slot) => this.#remove(slot));
      node.shownChildren = undefined;
    }
  }

  dispose(): void {
    this.spheres.refreshArray();
    this.#remove(this.root.slot);
    this.spheres.dispose();
  }

  /** Removes the children between `index` and the object if it is a later child, and otherwise inserts it. */
  #moveChildTo(node: SceneNode, object: Object3D, index: number): void {
    const recordedIndex = this.find(object)?.parent === node ? node.childObjects.indexOf(object, index) : -1;
    if (recordedIndex >= 0) {
      this.removeChildren(node, index, recordedIndex);
    } else {
      node.childObjects.splice(index, 0, object);
      node.childSlots.splice(index, 0, this.#add(object, node).slot);
    }
  }

  #thawSubtree(node: SceneNode): void {
    node.isStatic = this.#isStatic(node.object, node.parent);
    this.thaw(node);
    for (const slot of node.childSlots) {
      this.#thawSubtree(this.get(slot));
    }
  }

  #isStatic(object: Object3D, parent: SceneNode | undefined): boolean {
    return this.#staticSettings.get(object) ?? parent?.isStatic ?? false;
  }

  #add(object: Object3D, parent: SceneNode | undefined): SceneNode {
    const slot = this.#freeSlots.pop() ?? this.bySlot.length;
    if (slot === this.kinds.length) {
      const capacity = Math.max(2 * slot, FIRST_CAPACITY);
      this.poses = copyInto(new Float64Array(capacity * POSE_NUMBERS), this.poses);
      this.parentSlots = copyInto(new Uint32Array(capacity), this.parentSlots);
      this.kinds = copyInto(new Uint8Array(capacity), this.kinds);
      this.frozenVisits = copyInto(new Uint8Array(capacity), this.frozenVisits);
      this.spheres.reserve(capacity);
    }
    const node = new SceneNode(object, parent, slot, this.#isStatic(object, parent));
    resetPose(this.poses, slot * POSE_NUMBERS);
    this.spheres.setNeverVisible(slot);
    this.parentSlots[slot] = parent?.slot ?? slot;
    this.thaw(node);
    this.#byObject.set(object, node);
    return (this.bySlot[slot] = node);
  }

  #remove(slot: number): void {
    const node = this.get(slot);
    this.removeChildren(node);
    node.instanceCuller?.dispose();
    // An object that was reparented may already have its new node.
    if (this.find(node.object) === node) this.#byObject.delete(node.object);
    this.bySlot[slot] = undefined;
    this.spheres.setNeverVisible(slot);
    this.#freeSlots.push(slot);
  }
}
