import type { DirectionalLight, Object3D, PointLight } from "three";

/** A spot light has all that is used of a point light. */
export type ShadowLight = DirectionalLight | PointLight;

function getRoot(object: Object3D): Object3D {
  return object.parent ? getRoot(object.parent) : object;
}

function isShown(object: Object3D | null): boolean {
  return !object || (object.visible && isShown(object.parent));
}

/** Finds the lights in the scenes of shadow casters, by three.js's events rather than by a search in every frame. */
export class ShadowLights {
  readonly #lights = new Set<ShadowLight>();
  readonly #subscribed = new WeakSet<Object3D>();
  #isDisposed = false;

  /** Subscribes to the scene that the object is in, or comes to be in. */
  subscribeToScene(object: Object3D): void {
    const root = getRoot(object);
    if (!this.#subscribed.has(root)) root.traverse(this.#subscribe);
  }

  /** Fills `out` with the lights that cast shadows now. */
  list(out: ShadowLight[]): ShadowLight[] {
    out.length = 0;
    for (const light of this.#lights) {
      if (!("isScene" in getRoot(light))) {
        this.#lights.delete(light);
      } else if (light.castShadow && isShown(light)) {
        out.push(light);
      }
    }
    return out;
  }

  /** heed holds no list of the objects that it subscribes to, so each drops its listeners at its next event. */
  dispose(): void {
    this.#isDisposed = true;
    this.#lights.clear();
  }

  readonly #subscribe = (object: Object3D): void => {
    if ("isLight" in object && Reflect.get(object, "shadow")) this.#lights.add(object as ShadowLight);
    this.#subscribed.add(object);
    object.addEventListener("added", this.#onEvent);
    object.addEventListener("childadded", this.#onEvent);
  };

  readonly #onEvent = ({ target, child }: { target: Object3D; child?: Object3D }): void => {
    if (this.#isDisposed) {
      target.removeEventListener("added", this.#onEvent);
      target.removeEventListener("childadded", this.#onEvent);
    } else if (child) {
      child.traverse(this.#subscribe);
    } else {
      this.subscribeToScene(target);
    }
  };
}
