// Turns three.js meshes into occluders.
import { BackSide, DoubleSide, FrontSide, Matrix4 } from "three";
import type { BufferAttribute, BufferGeometry, InstancedMesh, InterleavedBufferAttribute, Mesh, Side } from "three";
import type { Front, Id, OccluderScene } from "../index.js";
import { MATRIX_FLOATS } from "../wasm/arrays.js";
import { fitsFloat } from "../wasm/numbers.js";
import { isSolid } from "./materials.js";

const fronts: Record<Side, Front> = {
  [FrontSide]: "rightHandedCcw",
  [BackSide]: "rightHandedCw",
  [DoubleSide]: "bothSides",
};

/** A run of a geometry's corners that is drawn with one side. */
interface Part {
  start: number;
  end: number;
  side: Side;
}

type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** Counts the times that the game has set `needsUpdate`. */
export function getVersion(attribute: Attribute | undefined): number | undefined {
  return attribute && ("data" in attribute ? attribute.data : attribute).version;
}

/** A game may free an attribute's numbers once they are on the GPU, or keep them only there. */
export function hasArray(attribute: Attribute): boolean {
  return Boolean(attribute.array);
}

/** Whether the mesh draws its geometry's triangles where its matrices put them. */
export function isRigid(mesh: Mesh): boolean {
  const { geometry } = mesh;
  const isDeformed = "isSkinnedMesh" in mesh || "position" in geometry.morphAttributes;
  return !(isDeformed || "isBatchedMesh" in mesh || "isInstancedBufferGeometry" in geometry);
}

export function checkRigid(mesh: Mesh): void {
  if (!(mesh as Partial<Mesh>).isMesh) {
    throw new TypeError("heed: only a Mesh can be an occluder");
  }
  if (!isRigid(mesh)) {
    throw new Error("heed: a skinned, morphed or batched mesh cannot be an occluder, nor one with instanced geometry");
  }
}

/** The runs that are drawn opaque: nothing else may hide what is behind it. */
function getOpaqueParts({ geometry, material }: Mesh, isStandIn: boolean): Part[] {
  const position = geometry.attributes.position as Attribute | undefined;
  const corners =
    position && hasArray(position) && hasArray(geometry.index ?? position) ? (geometry.index ?? position).count : 0;
  const end = Math.min(corners, geometry.drawRange.start + geometry.drawRange.count);
  const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: corners, materialIndex: 0 }];
  const parts: Part[] = [];
  for (const group of groups) {
    const drawn = Array.isArray(material) ? material.at(group.materialIndex ?? 0) : material;
    const start = Math.max(group.start, geometry.drawRange.start);
    const groupEnd = Math.min(group.start + group.count, end);
    if (drawn && isSolid(drawn, isStandIn) && start < groupEnd) {
      parts.push({ start, end: groupEnd, side: drawn.side });
    }
  }
  return parts;
}

/** Attributes may be interleaved or quantised, so they are read one number at a time. */
function readVertices(geometry: BufferGeometry): Float32Array {
  const position = geometry.getAttribute("position");
  return new Float32Array(position.count * 3).map((_, i) => position.getComponent(Math.floor(i / 3), i % 3));
}

function readIndices({ index }: BufferGeometry, parts: Part[]): number[] {
  return parts.flatMap(({ start, end }) => {
    const length = Math.max(0, end - start - ((end - start) % 3));
    return Array.from({ length }, (_, i) => (index ? index.getX(start + i) : start + i));
  });
}

/**
 * An instance that is not finite is not drawn. A mirrored one is drawn inside out, as three.js picks the winding by
 * the mesh's matrix alone. Both get the identity, and are listed to be switched off.
 */
function getInstanceTransforms(
  mesh: Mesh | InstancedMesh,
  count: number,
): { transforms: Float32Array; disabled: number[] } {
  const transforms = new Float32Array(count * MATRIX_FLOATS);
  const disabled: number[] = [];
  const matrix = new Matrix4();
  for (let i = 0; i < count; i++) {
    matrix.identity();
    if ("isInstancedMesh" in mesh) mesh.getMatrixAt(i, matrix);
    const isDrawn = i < getInstanceCount(mesh) && matrix.determinant() >= 0;
    if (!isDrawn || !matrix.premultiply(mesh.matrixWorld).elements.every(fitsFloat)) {
      disabled.push(i);
      matrix.identity();
    }
    matrix.toArray(transforms, i * MATRIX_FLOATS);
  }
  return { transforms, disabled };
}

function getInstanceCount(mesh: Mesh | InstancedMesh): number {
  return "isInstancedMesh" in mesh ? mesh.count : 1;
}

/** @internal */
export class MeshOccluders {
  readonly #scene: OccluderScene;
  /** A mesh has a set of occluders for each side that its materials draw, with one for each instance. */
  readonly #occluderSets = new Map<Mesh, Float64Array[]>();
  /** The game may switch occluders too, so only those that heed switched off come on again. */
  readonly #disabledIds = new Map<Mesh, Id[]>();
  /** Prepared triangles, shared by the meshes that draw the same parts of a geometry. */
  readonly #prepared = new Map<string, { id: Id; users: Set<Mesh> }>();
  readonly #attributeNumbers = new WeakMap<Attribute, number>();
  #attributeCount = 0;

  constructor(scene: OccluderScene) {
    this.#scene = scene;
  }

  has(mesh: Mesh): boolean {
    return this.#occluderSets.has(mesh);
  }

  /** It takes the world matrix as it is. A stand-in's invisible materials count as drawn. */
  add(mesh: Mesh, isStandIn: boolean): Id[] {
    if (this.#occluderSets.has(mesh)) {
      throw new Error("heed: this mesh is already an occluder");
    }
    checkRigid(mesh);
    const parts = getOpaqueParts(mesh, isStandIn);
    const { transforms, disabled } = getInstanceTransforms(mesh, getInstanceCount(mesh));
    const sets: Float64Array[] = [];
    this.#occluderSets.set(mesh, sets);
    try {
      for (const side of new Set(parts.map((part) => part.side))) {
        const sameSide = parts.filter((part) => part.side === side);
        sets.push(this.#scene.addMany(this.#prepare(mesh, sameSide), transforms));
      }
    } catch (error) {
      this.remove(mesh);
      throw error;
    }
    this.#disableInstances(mesh, disabled);
    const ids = sets.flatMap((set) => Array.from(set));
    this.#scene.setLayers(ids, mesh.layers.mask);
    return ids;
  }

  move(mesh: Mesh): void {
    const sets = this.#find(mesh);
    const { transforms, disabled } = getInstanceTransforms(mesh, sets.at(0)?.length ?? 0);
    for (const ids of sets) {
      this.#scene.move(ids, transforms);
      this.#scene.setLayers(ids, mesh.layers.mask);
    }
    this.#disableInstances(mesh, disabled);
  }

  remove(mesh: Mesh): void {
    for (const ids of this.#find(mesh)) {
      this.#scene.remove(ids);
    }
    this.#occluderSets.delete(mesh);
    this.#disabledIds.delete(mesh);
    for (const [key, { id, users }] of this.#prepared) {
      if (users.delete(mesh) && users.size === 0) {
        this.#scene.removeMesh(id);
        this.#prepared.delete(key);
      }
    }
  }

  #disableInstances(mesh: Mesh, instances: number[]): void {
    const disabled = this.#find(mesh).flatMap((ids) => instances.map((instance) => ids[instance]));
    this.#scene.setEnabled(this.#disabledIds.get(mesh) ?? [], true);
    this.#scene.setEnabled(disabled, false);
    this.#disabledIds.set(mesh, disabled);
  }

  #find(mesh: Mesh): Float64Array[] {
    const sets = this.#occluderSets.get(mesh);
    if (!sets) {
      throw new Error("heed: this mesh is not an occluder");
    }
    return sets;
  }

  /** It changes when the attribute is edited or replaced. */
  #getCacheKey(attribute: Attribute): unknown {
    const number = this.#attributeNumbers.get(attribute) ?? this.#attributeCount++;
    this.#attributeNumbers.set(attribute, number);
    return [number, getVersion(attribute)];
  }

  #prepare(mesh: Mesh, parts: Part[]): Id {
    const { geometry } = mesh;
    const position = geometry.getAttribute("position");
    const key = JSON.stringify([
      this.#getCacheKey(position),
      geometry.index && this.#getCacheKey(geometry.index),
      parts,
    ]);
    const front = fronts[parts[0].side];
    const prepared = this.#prepared.get(key) ?? {
      id: this.#scene.addMesh({ vertices: readVertices(geometry), indices: readIndices(geometry, parts), front }),
      users: new Set<Mesh>(),
    };
    this.#prepared.set(key, prepared);
    prepared.users.add(mesh);
    return prepared.id;
  }
}
