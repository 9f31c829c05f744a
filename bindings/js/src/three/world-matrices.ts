// `updateWorldMatrix` clears the flag that tells the next render to update an object's other descendants. These
// leave it set, so the render still does all that it would have done.
import { Matrix4, type Object3D } from "three";
import { computeMatrices } from "./pose.js";

/** Computes the object's matrices if the next render would, and returns whether it did. */
function updateIfDue(object: Object3D, isForced: boolean): boolean {
  const isDue = isForced || object.matrixAutoUpdate || object.matrixWorldNeedsUpdate;
  if (isDue) computeMatrices(object);
  return isDue;
}

/** Brings the world matrices of an object and its ancestors up to date. Returns three.js's `force` for its children. */
export function updateAncestry(object: Object3D): boolean {
  return updateIfDue(object, object.parent !== null && updateAncestry(object.parent));
}

/** The same for its descendants too. */
export function updateSubtree(object: Object3D): void {
  const visit = (part: Object3D, isForced: boolean): void => {
    const isDue = updateIfDue(part, isForced);
    for (const child of part.children) visit(child, isDue);
  };
  visit(object, object.parent !== null && updateAncestry(object.parent));
}

/** An ancestor of objects that move, as of one frame. The object is null above a root. */
export interface Ancestor {
  readonly object: Object3D | null;
  readonly matrixWorld: Matrix4;
  parent: Ancestor | undefined;
  frame: number;
  /** three.js's `force` for its children. */
  isDue: boolean;
  hasMoved: boolean;
}

function createAncestor(object: Object3D | null): Ancestor {
  return { object, matrixWorld: new Matrix4(), parent: undefined, frame: 0, isDue: false, hasMoved: false };
}

/** Updates each ancestor once in a frame, however many descendants ask. */
export class Ancestors {
  readonly #cached = new WeakMap<Object3D, Ancestor>();
  readonly #none = createAncestor(null);
  #frame = 0;

  beginFrame(): void {
    this.#frame++;
  }

  /** Brings the object's world matrix up to date. `hint` is the last answer, which saves looking it up. */
  update(object: Object3D | null, hint: Ancestor | undefined): Ancestor {
    const ancestor = hint?.object === object ? hint : this.#find(object);
    if (object && ancestor.frame !== this.#frame) {
      ancestor.frame = this.#frame;
      ancestor.parent = this.update(object.parent, ancestor.parent);
      ancestor.isDue = updateIfDue(object, ancestor.parent.isDue);
      ancestor.hasMoved = !ancestor.matrixWorld.equals(object.matrixWorld);
      ancestor.matrixWorld.copy(object.matrixWorld);
    }
    return ancestor;
  }

  #find(object: Object3D | null): Ancestor {
    if (!object) {
      return this.#none;
    }
    const ancestor = this.#cached.get(object) ?? createAncestor(object);
    this.#cached.set(object, ancestor);
    return ancestor;
  }
}
