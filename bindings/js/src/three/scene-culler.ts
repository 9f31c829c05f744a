import type { Camera, InstancedMesh, Mesh, Object3D, Vector3 } from "three";
import { World, type Id, type View, type WorldOptions } from "../index.js";
import { CameraView } from "./camera-view.js";
import { computeShadowBlur, fitCasterVolume } from "./caster-volume.js";
import { InstanceSet, type InstanceOptions } from "./instance-set.js";
import { isSeen, getMaterials } from "./materials.js";
import { MeshOccluders } from "./mesh-occluders.js";
import { WorldBoxes } from "./world-boxes.js";
import { ShadowLights, type ShadowLight } from "./shadow-lights.js";
import type { CullerContext } from "./culler-context.js";
import { TrackedObjects, type TrackOptions } from "./tracked-objects.js";
import { updateAncestry } from "./world-matrices.js";

/** Culls a three.js scene for one camera: Object3Ds, instances by level of detail, shadow casters and occluders. */
export class SceneCuller {
  /** For events, queries, further views and a `Budget`. Remove what the culler added through the culler. */
  readonly world: World;
  /** The camera's view. Set its `resolution` to switch occlusion on. */
  readonly view = new CameraView();
  /** That view's id in the world. */
  readonly viewId: Id;

  readonly #context: CullerContext;
  readonly #objects: TrackedObjects;
  readonly #occluders: MeshOccluders;
  readonly #sets: InstanceSet[] = [];
  readonly #shadowPlanes: number[] = [];
  readonly #shadowView: View = { planes: this.#shadowPlanes, counts: "none" };
  readonly #lights: ShadowLight[] = [];
  #shadowViewId: Id | undefined;
  #lightDirection: Vector3 | undefined;
  #keepsCasters = true;

  constructor(options?: WorldOptions) {
    this.world = new World(options);
    this.viewId = this.world.addView(this.view, { hasEvents: true });
    this.#context = {
      world: this.world,
      boxes: new WorldBoxes(),
      lights: new ShadowLights(),
      listeners: [],
      instances: [],
    };
    this.#objects = new TrackedObjects(this.#context);
    this.#occluders = new MeshOccluders(this.world.occluders);
  }

  /**
   * The direction in which a directional light travels, which keeps what can cast its shadow into view. The culler finds the
   * lights that are in a Scene with its casters by itself, so this is for any other. Assigning `undefined` stops
   * keeping casters for any light, until a direction is assigned.
   */
  get lightDirection(): Vector3 | undefined {
    return this.#lightDirection;
  }

  set lightDirection(direction: Vector3 | undefined) {
    this.#lightDirection = direction;
    this.#keepsCasters = Boolean(direction);
  }

  /**
   * Controls the object's `visible`, which hides it and its descendants, lights included, from every camera. Returns
   * its id in the world. A `BatchedMesh` culls its own instances, and is added here.
   *
   * Unless the object is static, heed follows its `matrixWorld` and its descendants', and measures it again when its own
   * geometry, number of children, `frustumCulled` or `castShadow` changes. `bounds` replaces its box, and saves reading
   * the descendants' matrices in each frame. It is never hidden while its transform is not finite, or if part of it
   * ignores depth. Without `bounds`, the same holds if part of it has `frustumCulled` or `sizeAttenuation` off.
   */
  add(object: Object3D, options: TrackOptions = {}): Id {
    return this.#objects.add(object, options);
  }

  /** Reads an object's bounds, transform, layers, materials and `castShadow` again. */
  refresh(object: Object3D): void {
    this.#objects.refresh(object);
  }

  /** Releases an object, and leaves it visible. */
  remove(object: Object3D): void {
    this.#objects.remove(object);
  }

  /** An object's id in the world, if it has been added. */
  idOf(object: Object3D): Id | undefined {
    return this.#objects.idOf(object);
  }

  /**
   * Returns what to add to the scene in place of `source`. To move or colour instances, change the source and set
   * `needsUpdate` as usual. A change of its `count` is followed too.
   */
  addInstances(source: InstancedMesh, options: InstanceOptions = {}): InstanceSet {
    if (!(source as Partial<InstancedMesh>).isInstancedMesh) {
      throw new TypeError("heed: addInstances takes an InstancedMesh. Give a BatchedMesh, which culls its own, to add");
    }
    const set = new InstanceSet(this.#context, source, options);
    this.#sets.push(set);
    return set;
  }

  /** Takes the instances out of the world and the scene, and frees their buffers. */
  removeInstances(set: InstanceSet): void {
    if (!this.#sets.includes(set)) {
      throw new Error("heed: these instances have not been added");
    }
    set.release();
    this.#sets.splice(this.#sets.indexOf(set), 1);
  }

  /**
   * Makes a mesh, or each of its instances, hide what is behind it, even if it is invisible or has `colorWrite` off.
   * Only the drawn sides of materials that are solid at this call count. Skinned, morphed and batched meshes are
   * rejected. Returns ids in `world.occluders`.
   */
  addOccluder(mesh: Mesh): Id[] {
    updateAncestry(mesh);
    const isStandIn = !getMaterials(mesh).some(isSeen);
    return this.#occluders.add(mesh, isStandIn);
  }

  /** Reads an occluder's transform and layers again. */
  moveOccluder(mesh: Mesh): void {
    updateAncestry(mesh);
    this.#occluders.move(mesh);
  }

  /** The mesh no longer hides things. */
  removeOccluder(mesh: Mesh): void {
    this.#occluders.remove(mesh);
  }

  /** Call it before rendering, in place of `world.update`. Without a camera, the view stays where it was. */
  update(camera?: Camera): void {
    if (camera) {
      this.view.follow(camera);
    }
    this.#setView();
    this.#objects.beforeUpdate();
    for (const set of this.#sets) {
      set.beforeUpdate();
    }
    this.#setShadowView();
    this.world.update();
    this.#dispatch(this.viewId, false);
    if (this.#shadowViewId !== undefined) {
      this.#dispatch(this.#shadowViewId, true);
    }
    for (const set of this.#sets) {
      set.afterUpdate();
    }
  }

  /** Releases every object, and frees the world. Calling it again does nothing. */
  dispose(): void {
    if (!this.world.isDisposed) {
      this.#objects.removeAll();
      for (const set of this.#sets.splice(0)) {
        set.release();
      }
    }
    this.#context.lights.dispose();
    this.#context.boxes.dispose();
    this.world.dispose();
  }

  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Occlusion needs one camera and some pixels. Without them it pauses, where a world would reject the view. */
  #setView(): void {
    const { view } = this;
    const { resolution } = view;
    const canOcclude = !resolution || (view.camera && resolution.width >= 1 && resolution.height >= 1);
    this.world.setView(this.viewId, canOcclude ? view : Object.assign({}, view, { resolution: undefined }));
  }

  /** The view is on every layer, since a light's shadow camera may see layers that the player's does not. */
  #setShadowView(): void {
    const { view, lightDirection } = this;
    if (this.#keepsCasters && (this.#context.lights.list(this.#lights).length > 0 || lightDirection)) {
      fitCasterVolume(view, this.#lights, lightDirection, this.#shadowPlanes);
      this.#shadowView.reference = view.reference;
      this.#shadowView.distanceScale = view.distanceScale;
      this.#shadowView.margin = view.margin + Math.max(0, ...this.#lights.map(computeShadowBlur));
      this.#shadowViewId ??= this.world.addView(this.#shadowView, { hasEvents: true });
      this.world.setView(this.#shadowViewId, this.#shadowView);
    } else if (this.#shadowViewId !== undefined) {
      this.world.removeView(this.#shadowViewId);
      this.#shadowViewId = undefined;
      this.#objects.resetShadows();
      for (const set of this.#sets) {
        set.resetShadows();
      }
    }
  }

  #dispatch(view: Id, isShadow: boolean): void {
    const events = this.world.getViewEvents(view);
    const { listeners } = this.#context;
    for (let i = 0, count = events.count; i < count; i++) {
      const event = events.at(i);
      listeners[event.slot]?.onEvent(event, isShadow);
    }
  }
}
