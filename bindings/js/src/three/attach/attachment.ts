import type { AnimationMixer, Object3D, Scene } from "three";
import type { Budget } from "../../index.js";
import { Mixers } from "./mixers.js";
import { Occlusion } from "./occlusion.js";
import { RenderCuller } from "./render-culler.js";
import { hookRenderer, type Renderer } from "./render-hooks.js";
import type { AttachmentStats } from "./stats.js";

const attachedScenes = new WeakMap<Renderer, Set<Scene>>();

function describeValue(value: unknown): string {
  return typeof value === "object" && value !== null
    ? `an object with keys ${Object.keys(value).slice(0, 4).join(", ")}`
    : String(value);
}

function requireObject3D(object: Object3D, method: string): Object3D {
  if (!(object as Partial<Object3D> | undefined)?.isObject3D) {
    throw new TypeError(`heed: ${method}: object: expected an Object3D, got ${describeValue(object)}`);
  }
  return object;
}

/** heed at work on one scene of one renderer. `attach` makes it. */
export class Attachment {
  readonly #culler: RenderCuller;
  readonly #unhook: () => void;
  readonly #unregister: () => void;

  /** @internal */
  constructor(renderer: Renderer, scene: Scene) {
    this.#culler = new RenderCuller(renderer, scene);
    this.#unhook = hookRenderer(renderer, scene, this.#culler);
    this.#unregister = () => attachedScenes.get(renderer)?.delete(scene);
  }

  /** Paces the mixers, in channel 0. Change its tiers, or give it a time cap, with `setChannel`. */
  get budget(): Budget {
    return this.#getMixers().budget;
  }

  /**
   * Promises that the transforms, children, geometry bounds and `frustumCulled` of an object and its descendants do not
   * change without a `refresh`, so that renders need not read them. The setting nearest above an object applies, so
   * `false` exempts a part of a static model.
   */
  setStatic(object: Object3D, isStatic = true): void {
    if (typeof isStatic !== "boolean") {
      throw new TypeError(`heed: setStatic: isStatic: expected a boolean, got ${describeValue(isStatic)}`);
    }
    this.#getCuller().tree.nodes.setStatic(requireObject3D(object, "setStatic"), isStatic);
  }

  /** Makes the next render read a static object and its descendants again, after they were changed, added or removed. */
  refresh(object: Object3D): void {
    this.#getCuller().tree.nodes.refresh(requireObject3D(object, "refresh"));
  }

  /**
   * Lets a mesh, or each rigid mesh that a model has now, hide what is behind it. heed follows their transforms,
   * geometry, materials and `visible`. If `object` is itself a mesh that has been invisible ever since this call, it is a
   * stand-in, and hides things all the same, as is one with `colorWrite` off. A model's invisible parts hide nothing.
   * Each instance of an instanced mesh occludes. heed also follows layers, follows a mesh only while it is in view, and
   * holds the meshes until `removeOccluder`.
   */
  addOccluder(object: Object3D): void {
    this.#getOcclusion().occluders.add(requireObject3D(object, "addOccluder"));
  }

  /** Undoes `addOccluder(object)`. */
  removeOccluder(object: Object3D): void {
    this.#getOcclusion().occluders.remove(requireObject3D(object, "removeOccluder"));
  }

  /**
   * Hands a mixer to the budget. Go on calling `mixer.update` in every frame: far away or out of view, most calls
   * only accumulate their time for a later one. `onRun` follows each real run, with the seconds since the last, and the
   * pose that it leaves holds until the next. It may be called during a render, so it must change only this rig.
   *
   * Time counts at the `timeScale` that the mixer and each action had when it passed. `setTime` acts at once. An action
   * that starts between two runs keeps its time, but is not `isRunning` until the next, and its fades may end early.
   * A call of `update` that does not run applies the last pose again, so a look-at or another offset that is added after
   * each `update` does not accumulate. Out of view, heed takes up to 16 frames to notice a new offset.
   */
  addMixer(mixer: AnimationMixer, onRun?: (seconds: number) => void): void {
    if (onRun !== undefined && typeof onRun !== "function") {
      throw new TypeError(`heed: addMixer: onRun: expected a function, got ${describeValue(onRun)}`);
    }
    this.#getMixers().add(mixer, onRun);
  }

  /** The mixer catches up, and runs at every call again. Call it before dropping a mixer, since heed holds it. */
  removeMixer(mixer: AnimationMixer): void {
    this.#getMixers().remove(mixer);
  }

  /** What the last render skipped, and why it could not skip more. */
  getStats(): AttachmentStats {
    return this.#getCuller().stats.read();
  }

  /** Gives the renderer, the scene and the mixers back, and frees heed's memory. Calling it again does nothing. */
  detach(): void {
    if (!this.#culler.isDisposed) {
      this.#unregister();
      this.#unhook();
      this.#culler.dispose();
    }
  }

  /** The same as `detach`, for `using`. */
  [Symbol.dispose](): void {
    this.detach();
  }

  #getOcclusion(): Occlusion {
    const culler = this.#getCuller();
    return (culler.occlusion ??= new Occlusion(culler.stats));
  }

  #getMixers(): Mixers {
    return (this.#getCuller().mixers ??= new Mixers());
  }

  #getCuller(): RenderCuller {
    if (this.#culler.isDisposed) {
      throw new Error("heed: this attachment has been detached");
    }
    return this.#culler;
  }
}

/**
 * Makes every `renderer.render(scene, camera)` skip the matrices of what is at rest, and the objects and instances that
 * are out of view. The pixels, the matrices and every `visible` stay as they would be without it. Call `init` first.
 */
export function attach(renderer: Renderer, scene: Scene): Attachment {
  if (typeof (renderer as Partial<Renderer> | undefined)?.getRenderTarget !== "function") {
    throw new TypeError("heed: attach takes a WebGLRenderer or a WebGPURenderer first");
  }
  if (!(scene as Partial<Scene> | undefined)?.isScene) {
    throw new TypeError("heed: attach takes a Scene second");
  }
  const scenes = attachedScenes.get(renderer) ?? new Set();
  if (scenes.has(scene)) {
    throw new Error("heed: already attached to this renderer and scene");
  }
  const attachment = new Attachment(renderer, scene);
  attachedScenes.set(renderer, scenes.add(scene));
  return attachment;
}
