// Keeps the world's boxes in step with Object3Ds, and their `visible` in step with its events.
import { Box3, type Object3D } from "three";
import { slotOf, type Id, type ObjectOptions } from "../index.js";
import { BOX_FLOATS } from "../wasm/arrays.js";
import { writeTransformedBox, writeBox } from "./world-boxes.js";
import { invalidatePose, POSE_NUMBERS, readPose, resetPose, updatePose } from "./pose.js";
import { setListener, type CullerContext } from "./culler-context.js";
import { TrackedObject } from "./tracked-object.js";
import { Ancestors } from "./world-matrices.js";

/** How to track an Object3D. A static one is read again only by `refresh`. */
export interface TrackOptions extends Omit<ObjectOptions, "layers"> {
  /** In the object's own space. The default follows its descendants, whose matrices are then read in each frame. */
  bounds?: Box3;
}

const box = new Box3();
const oneBox = new Float32Array(BOX_FLOATS);

function getWorldBox(tracked: TrackedObject): Float32Array {
  writeBox(tracked.getWorldBounds(box), oneBox, 0);
  return oneBox;
}

/** @internal */
export class TrackedObjects {
  readonly #context: CullerContext;
  readonly #all = new Map<Object3D, TrackedObject>();
  readonly #movers: TrackedObject[] = [];
  readonly #ancestors = new Ancestors();
  /** By mover. */
  #poses = new Float64Array(0);
  #localBoxes = new Float32Array(0);
  /** Those that have moved in this frame. */
  #movedIds = new Float64Array(0);
  #movedBoxes = new Float32Array(0);

  constructor(context: CullerContext) {
    this.#context = context;
  }

  add(object: Object3D, options: TrackOptions): Id {
    if (this.#all.has(object)) {
      throw new Error("heed: this object has already been added");
    }
    const { bounds, isStatic, isAlwaysVisible } = options;
    const tracked = new TrackedObject(object, bounds, { isStatic, isAlwaysVisible });
    const { layers, flags } = tracked;
    [tracked.id] = this.#context.world.addBoxes(getWorldBox(tracked), { ...options, ...flags, layers });
    this.#subscribeToLights(tracked);
    setListener(this.#context, slotOf(tracked.id), tracked);
    this.#all.set(object, tracked);
    if (!options.isStatic) {
      this.#addMover(tracked);
    }
    return tracked.id;
  }

  refresh(object: Object3D): void {
    const tracked = this.#find(object);
    const { world } = this.#context;
    const { isUncullable } = tracked;
    tracked.measure();
    world.moveBoxes([tracked.id], getWorldBox(tracked));
    world.setLayers(tracked.id, tracked.layers);
    if (tracked.isUncullable !== isUncullable) world.setFlags(tracked.id, tracked.flags);
    this.#subscribeToLights(tracked);
    if (tracked.moverIndex >= 0) this.#setMover(tracked, tracked.moverIndex);
    tracked.show();
  }

  remove(object: Object3D): void {
    const tracked = this.#find(object);
    this.#context.world.remove(tracked.id);
    setListener(this.#context, slotOf(tracked.id), undefined);
    this.#all.delete(object);
    if (tracked.moverIndex >= 0) {
      this.#setMover(this.#movers[this.#movers.length - 1], tracked.moverIndex);
      this.#movers.pop();
    }
    object.visible = true;
  }

  removeAll(): void {
    for (const object of this.#all.keys()) {
      this.remove(object);
    }
  }

  idOf(object: Object3D): Id | undefined {
    return this.#all.get(object)?.id;
  }

  resetShadows(): void {
    for (const tracked of this.#all.values()) {
      tracked.resetShadow();
    }
  }

  /** Moves the world's boxes to where the objects are now. */
  beforeUpdate(): void {
    const movers = this.#movers;
    let count = 0;
    this.#ancestors.beginFrame();
    for (let i = 0; i < movers.length; i++) {
      const tracked = movers[i];
      if (tracked.hasChanged()) this.refresh(tracked.object);
      const hasMoved = this.#updateMatrix(tracked, i * POSE_NUMBERS);
      if (tracked.hasParts) {
        writeBox(tracked.getWorldBounds(box), this.#movedBoxes, count);
        this.#movedIds[count++] = tracked.id;
      } else if (hasMoved) {
        writeTransformedBox(this.#localBoxes, i, tracked.object.matrixWorld, this.#movedBoxes, count);
        this.#movedIds[count++] = tracked.id;
      }
    }
    if (count > 0) {
      this.#context.world.moveBoxes(this.#movedIds, this.#movedBoxes, count);
    }
  }

  /** Brings the object's world matrix up to date, and returns whether it may have moved. */
  #updateMatrix(tracked: TrackedObject, offset: number): boolean {
    const { object } = tracked;
    const parent = this.#ancestors.update(object.parent, tracked.parent);
    const hasParentMoved = parent !== tracked.parent || parent.hasMoved || !object.matrixWorldAutoUpdate;
    tracked.parent = parent;
    if (parent.isDue || object.matrixAutoUpdate || object.matrixWorldNeedsUpdate) {
      return updatePose(object, this.#poses, offset, hasParentMoved);
    }
    const hasMoved = readPose(object, this.#poses, offset);
    invalidatePose(this.#poses, offset);
    return hasMoved;
  }

  #subscribeToLights(tracked: TrackedObject): void {
    if (tracked.castsShadow) this.#context.lights.subscribeToScene(tracked.object);
  }

  #find(object: Object3D): TrackedObject {
    const tracked = this.#all.get(object);
    if (!tracked) {
      throw new Error("heed: this object has not been added");
    }
    return tracked;
  }

  #addMover(tracked: TrackedObject): void {
    const count = this.#movers.length + 1;
    if (this.#movedIds.length < count) {
      this.#poses = new Float64Array(2 * count * POSE_NUMBERS);
      this.#localBoxes = new Float32Array(2 * count * BOX_FLOATS);
      this.#movers.forEach((mover, index) => this.#setMover(mover, index));
      this.#movedIds = new Float64Array(2 * count);
      this.#movedBoxes = new Float32Array(2 * count * BOX_FLOATS);
    }
    this.#setMover(tracked, count - 1);
  }

  #setMover(tracked: TrackedObject, index: number): void {
    tracked.moverIndex = index;
    this.#movers[index] = tracked;
    resetPose(this.#poses, index * POSE_NUMBERS);
    writeBox(tracked.localBounds, this.#localBoxes, index);
  }
}
