import { Box3, type Mesh, type Object3D } from "three";
import type { Id, ObjectFlags, WorldEvent } from "../index.js";
import { measure, getSpriteWorldBounds, type Measurements } from "./bounds.js";
import type { Listener } from "./culler-context.js";
import { updateAncestry, type Ancestor } from "./world-matrices.js";

const partBox = new Box3();

/** One Object3D of a scene culler, whose `visible` follows the world's events. */
export class TrackedObject implements Listener {
  id: Id = 0;
  /** Its index among the objects that move, or -1. */
  moverIndex = -1;
  /** Whether its world bounds depend on more than its own matrix: on sprites, or on descendants' matrices. */
  hasParts = false;
  /** Its parent in the last frame. */
  parent: Ancestor | undefined;
  #signature = 0;
  #geometry: unknown;
  #measurements!: Measurements;
  #isSeen = true;
  #isShadowSeen = false;

  constructor(
    readonly object: Object3D,
    readonly givenBounds: Box3 | undefined,
    readonly givenFlags: ObjectFlags,
  ) {
    this.measure();
  }

  get localBounds(): Box3 {
    return this.#measurements.bounds;
  }

  get layers(): number {
    return this.#measurements.layers;
  }

  get castsShadow(): boolean {
    return this.#measurements.castsShadow;
  }

  get flags(): ObjectFlags {
    return { ...this.givenFlags, ...(this.isUncullable && { isAlwaysVisible: true }) };
  }

  /** Whether heed must never hide it. Bounds from the game are trusted, even where `frustumCulled` is off. */
  get isUncullable(): boolean {
    return this.#measurements.ignoresDepth || (this.#measurements.isUnbounded && !this.givenBounds);
  }

  measure(): void {
    const measurements = (this.#measurements = measure(this.object));
    if (this.givenBounds) {
      measurements.bounds.copy(this.givenBounds);
      measurements.sprites.length = 0;
      measurements.parts.length = 0;
    }
    this.hasParts = measurements.sprites.length + measurements.parts.length > 0;
    if (measurements.bounds.isEmpty() && !this.hasParts) {
      measurements.bounds.min.setScalar(0);
      measurements.bounds.max.setScalar(0);
    }
    this.#signature = computeSignature(this.object);
    this.#geometry = (this.object as Partial<Mesh>).geometry;
  }

  /** Whether it needs measuring again, as far as the object itself tells without a traversal. */
  hasChanged(): boolean {
    return (
      this.#signature !== computeSignature(this.object) || this.#geometry !== (this.object as Partial<Mesh>).geometry
    );
  }

  getWorldBounds(out: Box3): Box3 {
    out.copy(this.#measurements.bounds).applyMatrix4(this.object.matrixWorld);
    for (const sprite of this.#measurements.sprites) {
      updateAncestry(sprite);
      out.union(getSpriteWorldBounds(sprite));
    }
    for (const part of this.#measurements.parts) {
      updateAncestry(part.object);
      out.union(partBox.copy(part.bounds).applyMatrix4(part.object.matrixWorld));
    }
    return out;
  }

  onEvent(event: WorldEvent, isShadow: boolean): void {
    if (isShadow) {
      this.#isShadowSeen = event.isVisible;
    } else {
      this.#isSeen = event.isVisible;
    }
    this.show();
  }

  resetShadow(): void {
    this.#isShadowSeen = false;
    this.show();
  }

  show(): void {
    this.object.visible = this.#isSeen || (this.#isShadowSeen && this.#measurements.castsShadow);
  }
}

function computeSignature({ children, frustumCulled, castShadow }: Object3D): number {
  return 4 * children.length + (frustumCulled ? 2 : 0) + (castShadow ? 1 : 0);
}
