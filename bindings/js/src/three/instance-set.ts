import { Box3, Group, Matrix4, Sphere, Vector3, type InstancedMesh } from "three";
import { slotOf, type FloatBuffer, type ObjectOptions, type WorldEvent } from "../index.js";
import { BOX_FLOATS } from "../wasm/arrays.js";
import type { DrawList, Level } from "./draw-list.js";
import { installSourceRaycast } from "./instance-picking.js";
import { HIDDEN, LevelLists } from "./level-lists.js";
import { writeBox } from "./world-boxes.js";
import { setListener, type CullerContext } from "./culler-context.js";
import { updateAncestry } from "./world-matrices.js";

/** How to draw the instances of an InstancedMesh. */
export interface InstanceOptions {
  /** One for each band, and the last for any beyond. The default is the source's own geometry and material. */
  levels?: readonly Level[];
  /** The same for shadows. The default is `levels` if the source casts a shadow, and otherwise none. */
  shadowLevels?: readonly Level[];
  /** In the geometry's space. The default encloses every level. */
  bounds?: Box3;
  /** Multiplies the instances' distances. */
  distanceScale?: number;
  /** A hint that they will seldom move. The default is true. */
  isStatic?: boolean;
}

function computeLevelBounds(levels: readonly Level[]): Box3 {
  const bounds = new Box3();
  for (const { geometry } of levels) {
    if (!geometry.boundingBox) geometry.computeBoundingBox();
    bounds.union(geometry.boundingBox ?? bounds);
  }
  return bounds;
}

/**
 * Draws the visible instances of an InstancedMesh, by level of detail. Add it to the scene in place of the source:
 * its own world matrix applies to the instances, and it starts with the source's transform.
 *
 * Each level is an InstancedMesh with the matrices and colours of its visible instances packed at its start, in
 * ordinary arrays that memory growth does not detach. A frame copies only the instances that changed level, but
 * `needsUpdate` on the source, or moving the set, transforms every instance again. The set also follows the source's
 * `count`, layers, `renderOrder`, `receiveShadow` and custom depth and distance materials. Other per-instance
 * attributes are not gathered: `levels[i].instances` says which instance is where. A raycast finds every instance,
 * drawn or not, under the source's `instanceId`.
 */
export class InstanceSet extends Group {
  /**
   * Each instance's object in the world. Its `userData` starts as the index of the instance. An update that finds a
   * new `count` in the source replaces the array.
   */
  readonly ids: Float64Array = new Float64Array(0);
  /** What the camera sees, by level. */
  readonly levels: readonly DrawList[];
  /** What can cast a shadow into view, by level. These are drawn in the shadow pass only. */
  readonly shadowLevels: readonly DrawList[];
  readonly #context: CullerContext;
  readonly #source: InstancedMesh;
  readonly #seen: LevelLists;
  readonly #casting: LevelLists;
  readonly #allLists: DrawList[];
  readonly #localBox = new Float32Array(BOX_FLOATS);
  readonly #options: ObjectOptions;
  readonly #capacity: number;
  /** What the world's boxes and the lists were last made from. */
  readonly #snapshot = { matrixWorld: new Matrix4(), matrices: {}, matrixVersion: 0, colorVersion: -1, layers: 0 };

  /** @internal */
  constructor(context: CullerContext, source: InstancedMesh, options: InstanceOptions) {
    super();
    const { levels = [source], distanceScale, isStatic = true } = options;
    const { shadowLevels = source.castShadow ? levels : [] } = options;
    this.#context = context;
    this.#source = source;
    this.#options = { distanceScale, isStatic };
    this.#capacity = source.instanceMatrix.count;
    if (source.matrixAutoUpdate) source.updateMatrix();
    this.applyMatrix4(source.matrix);
    this.updateWorldMatrix(false, false);
    writeBox(options.bounds ?? computeLevelBounds([...levels, ...shadowLevels]), this.#localBox, 0);

    // Without a sphere, three.js would compute one from the first frame's instances, and keep it for picking.
    const unboundedSphere = new Sphere(new Vector3(), 1e30);
    this.#seen = new LevelLists(source, levels, false, unboundedSphere);
    this.#casting = new LevelLists(source, shadowLevels, true, unboundedSphere);
    this.levels = this.#seen.lists;
    this.shadowLevels = this.#casting.lists;
    this.#allLists = [...this.levels, ...this.shadowLevels];
    for (const list of this.#allLists) {
      this.add(list.mesh);
    }
    installSourceRaycast(this.#seen, source, () => this.ids.length);
    this.#syncCount();
    this.#saveSnapshot();
    if (shadowLevels.length > 0) context.lights.subscribeToScene(this);
  }

  /** The copy is a plain Group with a copy of the source, which draws every instance. */
  override clone(recursive = true): this {
    const copy = new Group().copy(this, false);
    if (recursive) {
      const instances = this.#source.clone(false);
      instances.matrix.identity().decompose(instances.position, instances.quaternion, instances.scale);
      copy.add(instances);
      for (const child of this.children) {
        if (!this.#allLists.some((list) => list.mesh === child)) copy.add(child.clone());
      }
    }
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- A set cannot exist without its culler.
    return copy as this;
  }

  /** @internal Applies what has changed in the source or in the set's own transform. */
  beforeUpdate(): void {
    const source = this.#source;
    const snapshot = this.#snapshot;
    updateAncestry(this);
    this.#syncCount();
    const haveMoved =
      snapshot.matrices !== source.instanceMatrix || snapshot.matrixVersion !== source.instanceMatrix.version;
    if (haveMoved || !snapshot.matrixWorld.equals(this.matrixWorld)) {
      this.#context.world.moveBoxes(this.ids, this.#transformBoxes(this.ids.length));
    }
    if (haveMoved || snapshot.colorVersion !== (source.instanceColor?.version ?? -1)) {
      for (const list of this.#allLists) {
        list.copyAll();
      }
    }
    if (snapshot.layers !== source.layers.mask) {
      this.#context.world.setLayers(this.ids, source.layers.mask);
    }
    this.#saveSnapshot();
  }

  /** @internal */
  onEvent(event: WorldEvent, isShadow: boolean): void {
    const lists = isShadow ? this.#casting : this.#seen;
    lists.assign(this.#context.instances[event.slot], event.isVisible ? event.band : HIDDEN);
  }

  /** @internal */
  afterUpdate(): void {
    for (const list of this.#allLists) {
      list.publish();
    }
  }

  /** @internal */
  resetShadows(): void {
    this.#casting.clear();
  }

  /** @internal */
  release(): void {
    this.#removeFrom(0);
    for (const list of this.#allLists) {
      list.mesh.dispose();
    }
    this.removeFromParent();
  }

  #syncCount(): void {
    const count = Math.max(0, Math.min(this.#source.count, this.#source.instanceMatrix.count));
    if (count > this.#capacity) {
      throw new RangeError(
        `heed: source.count: expected <= ${String(this.#capacity)} (its capacity when added), got ${String(count)}. Add it again`,
      );
    }
    if (count !== this.ids.length) {
      const ids = new Float64Array(count);
      ids.set(this.ids.subarray(0, count));
      if (count > this.ids.length) ids.set(this.#addUpTo(count), this.ids.length);
      this.#removeFrom(count);
      Object.assign(this, { ids });
    }
  }

  #addUpTo(count: number): Float64Array {
    const context = this.#context;
    const first = this.ids.length;
    const userData = new Uint32Array(count - first).map((_, i) => first + i);
    const boxes = this.#transformBoxes(count).array.subarray(first * BOX_FLOATS, count * BOX_FLOATS);
    const ids = context.world.addBoxes(boxes, { ...this.#options, layers: this.#source.layers.mask, userData });
    ids.forEach((id, i) => setListener(context, slotOf(id), this, first + i));
    return ids;
  }

  #removeFrom(first: number): void {
    const ids = this.ids.subarray(first);
    this.#context.world.remove(ids);
    ids.forEach((id, i) => {
      setListener(this.#context, slotOf(id), undefined);
      this.#seen.assign(first + i, HIDDEN);
      this.#casting.assign(first + i, HIDDEN);
    });
  }

  #transformBoxes(count: number): FloatBuffer {
    const transforms = this.#source.instanceMatrix.array as Float32Array;
    return this.#context.boxes.transform(this.#localBox, transforms, count, this.matrixWorld.elements);
  }

  #saveSnapshot(): void {
    this.#snapshot.matrixWorld.copy(this.matrixWorld);
    this.#snapshot.matrices = this.#source.instanceMatrix;
    this.#snapshot.matrixVersion = this.#source.instanceMatrix.version;
    this.#snapshot.colorVersion = this.#source.instanceColor?.version ?? -1;
    this.#snapshot.layers = this.#source.layers.mask;
  }
}
