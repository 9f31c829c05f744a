import { InstancedBufferAttribute, InstancedMesh, StreamDrawUsage } from "three";
import { requestUpload } from "../instance-drawing.js";
import type { AttributeCopy } from "./attribute-copy.js";

/** All that the renderers and sort functions read, apart from the instances, `id` and `visible`. */
function copySettings(source: InstancedMesh, target: InstancedMesh): void {
  target.geometry = source.geometry;
  target.material = source.material;
  target.customDepthMaterial = source.customDepthMaterial;
  target.customDistanceMaterial = source.customDistanceMaterial;
  target.matrixWorld = source.matrixWorld;
  target.boundingSphere = source.boundingSphere;
  target.layers = source.layers;
  target.renderOrder = source.renderOrder;
  target.castShadow = source.castShadow;
  target.receiveShadow = source.receiveShadow;
  target.parent = source.parent;
  target.name = source.name;
  target.userData = source.userData;
}

/** A LOD sets its levels' `visible` during the traversal. One shared getter lets all proxies share a hidden class. */
const VISIBLE_DESCRIPTOR = {
  get(this: { source: InstancedMesh }): boolean {
    return this.source.visible;
  },
};

function createAttribute({ itemSize }: InstancedBufferAttribute, capacity: number): InstancedBufferAttribute {
  return new InstancedBufferAttribute(new Float32Array(capacity * itemSize), itemSize).setUsage(StreamDrawUsage);
}

/**
 * A mesh with some of a source's instances, in their order, which one pass draws in place of the source. Each pass
 * needs its own, since WebGLRenderer uploads an object's instances once in a render, and passes may nest.
 */
export class InstanceProxy {
  /** That of the last `update`. */
  version = -1;
  readonly #mesh: InstancedMesh;
  readonly #source: InstancedMesh;
  /** The first `mesh.count` are the source's instances that the mesh holds. */
  readonly #indices: Uint32Array;
  readonly #matrixRange = { start: 0, count: 0 };
  readonly #colorRange = { start: 0, count: 0 };

  constructor(source: InstancedMesh, capacity: number) {
    this.#source = source;
    this.#indices = new Uint32Array(capacity);
    this.#mesh = Object.create(InstancedMesh.prototype, {
      ...Object.getOwnPropertyDescriptors(new InstancedMesh(source.geometry, source.material, 0)),
      // Draws at equal depth are sorted by `id`, which is read-only in a constructed object.
      id: { value: source.id },
      source: { value: source },
      visible: VISIBLE_DESCRIPTOR,
    }) as InstancedMesh;
    this.#mesh.instanceMatrix = createAttribute(source.instanceMatrix, capacity);
    this.#mesh.instanceColor = source.instanceColor && createAttribute(source.instanceColor, capacity);
  }

  /** Whether it has the capacity for `count` instances, and the source's attributes. */
  canHold(count: number): boolean {
    return count <= this.#indices.length && this.#mesh.instanceColor?.itemSize === this.#source.instanceColor?.itemSize;
  }

  /** `version` changes with the contents of `matrices` or `colors`. */
  update(indices: Uint32Array, matrices: AttributeCopy, colors: AttributeCopy, version: number): void {
    const mesh = this.#mesh;
    if (version === this.version && this.#holds(indices)) {
      return;
    }
    this.version = version;
    this.#indices.set(indices);
    const count = (mesh.count = indices.length);
    // To WebGL, a range of no length is the whole array.
    if (count > 0) {
      matrices.gather(this.#indices.subarray(0, count), mesh.instanceMatrix);
      requestUpload(mesh.instanceMatrix, this.#matrixRange, count);
    }
    if (count > 0 && mesh.instanceColor) {
      colors.gather(this.#indices.subarray(0, count), mesh.instanceColor);
      requestUpload(mesh.instanceColor, this.#colorRange, count);
    }
  }

  /** The mesh, with the source's current settings. */
  getMesh(): InstancedMesh {
    copySettings(this.#source, this.#mesh);
    return this.#mesh;
  }

  dispose(): void {
    this.#mesh.dispose();
  }

  #holds(indices: Uint32Array): boolean {
    const held = this.#indices;
    let isSame = indices.length === this.#mesh.count;
    for (let i = 0; isSame && i < indices.length; i++) {
      isSame = indices[i] === held[i];
    }
    return isSame;
  }
}
