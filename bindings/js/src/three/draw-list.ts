import { DynamicDrawUsage, InstancedBufferAttribute, InstancedMesh, REVISION } from "three";
import type { BufferGeometry, Material, Sphere } from "three";
import { HAS_FIXED_WEBGPU_COUNT, internalCallbacks, requestUpload } from "./instance-drawing.js";

/** One level of detail. */
export interface Level {
  geometry: BufferGeometry;
  material: Material | Material[];
}

function rejectOldWebGPU(renderer: object): void {
  if ("isWebGPURenderer" in renderer) {
    throw new Error(`heed: addInstances needs three.js r180 or later under WebGPURenderer, and this is r${REVISION}`);
  }
}

/** The source's settings that a level's mesh takes on. */
const SETTINGS = ["renderOrder", "receiveShadow", "customDepthMaterial", "customDistanceMaterial"] as const;

function copyItem(
  from: ArrayLike<number>,
  source: number,
  to: Record<number, number>,
  target: number,
  width: number,
): void {
  for (let i = 0; i < width; i++) {
    to[target * width + i] = from[source * width + i];
  }
}

/** The instances that one level draws, packed at the start of an InstancedMesh. */
export class DrawList {
  /** Its `instanceMatrix`, `instanceColor` and `count` are ready to render. */
  readonly mesh: InstancedMesh;
  /** The first `count` are the source's instances, in the order of the mesh's. */
  readonly instances: Uint32Array;
  readonly #source: InstancedMesh;
  readonly #isShadow: boolean;
  readonly #matrixRange = { start: 0, count: 0 };
  readonly #colorRange = { start: 0, count: 0 };
  /** The source's values when they were last copied. A mesh keeps the game's own until the source's changes. */
  readonly #snapshot: Record<string, unknown> = {};
  readonly #settings: ((typeof SETTINGS)[number] | "material")[];
  #count = 0;
  #hasChanged = false;

  /** @internal */
  constructor(source: InstancedMesh, level: Level, isShadow: boolean, bounds: Sphere) {
    this.#source = source;
    this.#isShadow = isShadow;
    this.instances = new Uint32Array(source.instanceMatrix.count);
    const mesh = (this.mesh = new InstancedMesh(level.geometry, level.material, this.instances.length));
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    mesh.count = 0;
    mesh.frustumCulled = false;
    mesh.boundingSphere = bounds;
    mesh.layers = source.layers;
    mesh.castShadow = isShadow;
    this.#settings = SETTINGS.filter((name) => !isShadow || name !== "receiveShadow");
    if (level === source) this.#settings.push("material");
    if (HAS_FIXED_WEBGPU_COUNT) internalCallbacks.add((mesh.onBeforeRender = rejectOldWebGPU));
    if (isShadow) {
      // three.js has no shadow-only objects, so the mesh is empty outside the shadow pass.
      internalCallbacks.add((mesh.onBeforeShadow = () => (mesh.count = this.#count)));
      internalCallbacks.add((mesh.onAfterShadow = () => (mesh.count = 0)));
    }
    this.#syncSettings();
    this.copyAll();
  }

  /** The number of instances. */
  get count(): number {
    return this.#count;
  }

  /** @internal Returns the instance's index. */
  append(instance: number): number {
    this.#copyInstance(instance, this.#count);
    return this.#count++;
  }

  /** @internal Fills `index` with the last instance, and returns that. */
  removeAt(index: number): number {
    const last = this.instances[--this.#count];
    this.#copyInstance(last, index);
    return last;
  }

  /** @internal */
  clear(): void {
    this.#count = 0;
    this.#hasChanged = true;
  }

  /** @internal Copies every matrix and colour from the source again. */
  copyAll(): void {
    if (this.#source.instanceColor && !this.mesh.instanceColor && !this.#isShadow) {
      const { itemSize } = this.#source.instanceColor;
      this.mesh.instanceColor = new InstancedBufferAttribute(
        new Float32Array(this.instances.length * itemSize),
        itemSize,
      );
      this.mesh.instanceColor.setUsage(DynamicDrawUsage);
    }
    for (let index = 0; index < this.#count; index++) {
      this.#copyInstance(this.instances[index], index);
    }
  }

  /** @internal Tells three.js what has changed. */
  publish(): void {
    const { mesh } = this;
    this.#syncSettings();
    if (!this.#hasChanged) {
      return;
    }
    this.#hasChanged = false;
    mesh.count = this.#isShadow ? 0 : this.#count;
    // To WebGL, a range of no length is the whole array.
    if (this.#count > 0) {
      requestUpload(mesh.instanceMatrix, this.#matrixRange, this.#count);
      if (mesh.instanceColor) requestUpload(mesh.instanceColor, this.#colorRange, this.#count);
    }
  }

  #syncSettings(): void {
    for (const name of this.#settings) {
      if (this.#snapshot[name] !== this.#source[name]) {
        Reflect.set(this.mesh, name, (this.#snapshot[name] = this.#source[name]));
      }
    }
  }

  #copyInstance(instance: number, index: number): void {
    const { instanceMatrix, instanceColor } = this.mesh;
    this.instances[index] = instance;
    copyItem(this.#source.instanceMatrix.array, instance, instanceMatrix.array, index, 16);
    if (instanceColor && this.#source.instanceColor) {
      copyItem(this.#source.instanceColor.array, instance, instanceColor.array, index, instanceColor.itemSize);
    }
    this.#hasChanged = true;
  }
}
