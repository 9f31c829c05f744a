import { Object3D } from "three";
import type { SceneNode } from "./scene-node.js";
import { NodeKind, type SceneNodes } from "./scene-nodes.js";

/**
 * Shortens `children` arrays for the length of one traversal, so that a renderer never reaches what is out of view.
 * The original arrays are back before the first draw call, and so before any of the game's callbacks.
 */
export class Pruner {
  /** How many nodes the next traversal reaches. */
  retainedCount = 0;
  readonly #nodes: SceneNodes;
  /** By slot: 1 for what the next traversal must reach. */
  #marks = new Uint8Array(0);
  readonly #replacements = new Map<SceneNode, Object3D>();
  readonly #prunedObjects: Object3D[] = [];
  readonly #originalChildren: Object3D[][] = [];
  /** The scene's last child. Renderers ask each object first whether it is visible, which tells that they are done. */
  readonly #sentinel = Object.defineProperty(new Object3D(), "visible", {
    get: () => {
      this.restore();
      return false;
    },
  });

  constructor(nodes: SceneNodes) {
    this.#nodes = nodes;
  }

  /** Starts a pass, with nothing kept. */
  begin(): void {
    const slotCount = this.#nodes.bySlot.length;
    this.#marks = this.#marks.length < slotCount ? new Uint8Array(2 * slotCount) : this.#marks.fill(0);
    if (this.#replacements.size > 0) this.#replacements.clear();
    this.retainedCount = 0;
  }

  /** Keeps a node, and its ancestors. */
  retain(slot: number): void {
    const marks = this.#marks;
    const { parentSlots } = this.#nodes;
    for (let step = slot; marks[step] === 0; step = parentSlots[step]) {
      marks[step] = 1;
      this.retainedCount++;
    }
  }

  /** Shows the renderer `replacement` in place of a retained node's object. It takes over the object's children. */
  replace(node: SceneNode, replacement: Object3D): void {
    this.#replacements.set(node, replacement);
  }

  /** Takes all else out of the scene, until a renderer has traversed it. */
  prune(): void {
    const { root } = this.#nodes;
    if (root.object.visible && root.childSlots.length > 0) {
      this.#prune(root, root.object).push(this.#sentinel);
    }
  }

  /** Puts everything back. Calling it again does nothing. */
  restore(): void {
    for (let i = this.#prunedObjects.length - 1; i >= 0; i--) {
      this.#prunedObjects[i].children = this.#originalChildren[i];
    }
    this.#prunedObjects.length = this.#originalChildren.length = 0;
  }

  /** The order of children stays, since it decides that of lights, of shadow casters and of unsorted draws. */
  #prune(node: SceneNode, object: Object3D): Object3D[] {
    const { childObjects, childSlots } = node;
    const marks = this.#marks;
    const { kinds } = this.#nodes;
    const shown = (node.shownChildren ??= []);
    let count = 0;
    for (let i = 0; i < childSlots.length; i++) {
      if (marks[childSlots[i]] === 0) {
        continue;
      }
      if (kinds[childSlots[i]] !== NodeKind.general) {
        shown[count++] = childObjects[i];
      } else {
        const child = this.#nodes.get(childSlots[i]);
        const childObject = (child.isInstanced && this.#replacements.get(child)) || childObjects[i];
        shown[count++] = childObject;
        if (child.childSlots.length > 0) this.#prune(child, childObject);
      }
    }
    if (shown.length !== count) shown.length = count;
    this.#prunedObjects.push(object);
    this.#originalChildren.push(object.children);
    return (object.children = shown);
  }
}
