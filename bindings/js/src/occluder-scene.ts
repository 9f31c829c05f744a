import { check, HeedError, type InvalidElement } from "./error.js";
import type { Floats } from "./float-buffer.js";
import { countIds, IdCodec, type Id, type Ids } from "./ids.js";
import { findDuplicateId, findElement, findIndex, findInvalidPoint, readElement } from "./invalid-elements.js";
import { Resource } from "./resource.js";
import { marshalBounds, marshalVec3, type Box, type Mat4, type Vec3 } from "./shapes.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { countItems, MATRIX_FLOATS, marshalFloats, marshalInteger, marshalIntegers } from "./wasm/arrays.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { getFields, getI32, getU64, setU32 } from "./wasm/memory.js";
import { getOptionValue } from "./wasm/numbers.js";
import { allocateScratch, allocateSizedScratch } from "./wasm/scratch.js";

/** Which side of a triangle hides things, by the handedness of the world and the winding of the front. */
export type Front = "rightHandedCcw" | "rightHandedCw" | "leftHandedCw" | "leftHandedCcw" | "bothSides";

/** Opaque triangles, as the game draws them. */
export interface OccluderMesh {
  /** 3 numbers each. */
  vertices: Floats;
  /** 3 to a triangle. Without them, the vertices are taken in threes. */
  indices?: ArrayLike<number> | undefined;
  /** The default is "rightHandedCcw", as in glTF and three.js. */
  front?: Front | undefined;
}

/** What a scene holds now. For a world's scene, `bytes` is that of the whole world. */
export interface OccluderSceneStats {
  bytes: number;
  meshCount: number;
  occluderCount: number;
}

const fronts = {
  rightHandedCcw: C.FRONT_RIGHT_HANDED_CCW,
  rightHandedCw: C.FRONT_RIGHT_HANDED_CW,
  leftHandedCw: C.FRONT_LEFT_HANDED_CW,
  leftHandedCcw: C.FRONT_LEFT_HANDED_CCW,
  bothSides: C.FRONT_BOTH_SIDES,
};

const marshalTransform = (transform?: Mat4): number => (transform ? marshalFloats(transform, MATRIX_FLOATS) : 0);

function findInvalidVertex(
  result: number,
  address: number,
  vertexCount: number,
  indices: ArrayLike<number> | undefined,
): InvalidElement | undefined {
  if (indices && result === C.ERROR_INDEX_OUT_OF_RANGE) {
    return findElement("indices", indices, (index) => index >>> 0 >= vertexCount);
  }
  return findInvalidPoint(result, "vertices", address, indices?.length ?? vertexCount, indices);
}

/** Tests each transform on the one occluder of a temporary scene, so that only C defines what is valid. */
function findInvalidTransform(result: number, address: number, count: number): InvalidElement | undefined {
  if (result !== C.ERROR_NOT_FINITE && result !== C.ERROR_NOT_AFFINE) {
    return undefined;
  }
  const def = allocateScratch(sizeOf.sceneDef);
  const handle = allocateScratch(4);
  const id = allocateScratch(sizeOf.occluderId);
  const box = marshalBounds({ min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 1, z: 1 } });
  // `create` would begin a call, and so release the scratch memory at `address`.
  wasm.heed_scene_def_init(def, sizeOf.sceneDef);
  check(wasm.heed_scene_create(def, handle));
  const scene = getI32(handle);
  wasm.heed_scene_add_box(scene, box, 0, id);
  const index = findIndex(
    count,
    (i) => wasm.heed_scene_move_occluders(scene, id, address + i * sizeOf.mat4, 1, 0) === result,
  );
  wasm.heed_scene_destroy(scene);
  return index === undefined ? undefined : readElement("transforms", address, index, MATRIX_FLOATS);
}

/** A set of occluders. It copies all that it is given. A world has one of its own. */
export class OccluderScene extends Resource {
  readonly #meshes = new IdCodec();
  readonly #occluders = new IdCodec();

  constructor();
  /** @internal */
  constructor(world: Resource, address: number);
  constructor(world?: Resource, address?: number) {
    super(address ?? create("scene", sizeOf.sceneDef), world);
  }

  /** A mesh hides nothing until an occluder refers to it. */
  addMesh({ vertices, indices, front = "rightHandedCcw" }: OccluderMesh): Id {
    const scene = this.beginCall();
    const vertexCount = countItems(vertices, 3);
    const triangleCount = indices ? countItems(indices, 3) : countItems(vertices, 9);
    const vertexAddress = marshalFloats(vertices, vertexCount * 3);
    const def = allocateScratch(sizeOf.meshDef);
    wasm.heed_mesh_def_init(def, sizeOf.meshDef);
    setU32(def + at.meshDef.front, getOptionValue(fronts, front, "front"));
    setU32(def + at.meshDef.vertices, vertexAddress);
    setU32(def + at.meshDef.indices, indices ? marshalIntegers(indices, indices.length) : 0);
    setU32(def + at.meshDef.vertexCount, vertexCount);
    setU32(def + at.meshDef.triangleCount, triangleCount);
    const id = allocateScratch(sizeOf.meshId);
    const result = wasm.heed_scene_add_mesh(scene, def, id);
    if (result !== C.OK)
      throw new HeedError(result, {}, findInvalidVertex(result, vertexAddress, vertexCount, indices));
    return this.#meshes.get(id);
  }

  /** The same for a solid box, which hides nothing from a camera inside it. */
  addBoxMesh(box: Box): Id {
    const scene = this.beginCall();
    const id = allocateScratch(sizeOf.meshId);
    const result = wasm.heed_scene_add_box_mesh(scene, marshalBounds(box), id);
    if (result !== C.OK) throw new HeedError(result, { box });
    return this.#meshes.get(id);
  }

  /** Ends the id. Occluders that use the mesh keep it. */
  removeMesh(mesh: Id): void {
    const result = wasm.heed_scene_remove_mesh(this.beginCall(), this.#meshes.marshal(mesh));
    if (result !== C.OK) throw new HeedError(result, { mesh });
  }

  /** Adds an occluder of `mesh`. `transform` is affine. */
  add(mesh: Id, transform?: Mat4): Id {
    const scene = this.beginCall();
    const matrix = marshalTransform(transform);
    const id = allocateScratch(sizeOf.occluderId);
    const result = wasm.heed_scene_add_occluder(scene, this.#meshes.marshal(mesh), matrix, id);
    if (result !== C.OK) throw new HeedError(result, { mesh, transform });
    return this.#occluders.get(id);
  }

  /** Adds an occluder of `mesh` for each transform. */
  addMany(mesh: Id, transforms: Floats): Float64Array {
    const scene = this.beginCall();
    const count = countItems(transforms, MATRIX_FLOATS);
    const matrices = marshalFloats(transforms, count * MATRIX_FLOATS);
    const ids = allocateScratch(count * sizeOf.occluderId);
    const result = wasm.heed_scene_add_occluders(scene, this.#meshes.marshal(mesh), matrices, count, sizeOf.mat4, ids);
    if (result !== C.OK) throw new HeedError(result, { mesh }, findInvalidTransform(result, matrices, count));
    return this.#occluders.getMany(ids, count);
  }

  /** Adds a solid box as an occluder. */
  addBox(box: Box, transform?: Mat4): Id {
    const scene = this.beginCall();
    const matrix = marshalTransform(transform);
    const id = allocateScratch(sizeOf.occluderId);
    const result = wasm.heed_scene_add_box(scene, marshalBounds(box), matrix, id);
    if (result !== C.OK) throw new HeedError(result, { box, transform });
    return this.#occluders.get(id);
  }

  /** Removes occluders. */
  remove(occluders: Ids): void {
    const result = wasm.heed_scene_remove_occluders(
      this.beginCall(),
      this.#occluders.marshal(occluders),
      countIds(occluders),
    );
    if (result !== C.OK) throw new HeedError(result, { occluders }, this.#findInvalidId(result, occluders));
  }

  /** Replaces each occluder's transform. */
  move(occluders: Ids, transforms: Floats): void {
    const scene = this.beginCall();
    const count = countIds(occluders);
    const matrices = marshalFloats(transforms, count * MATRIX_FLOATS);
    const result = wasm.heed_scene_move_occluders(
      scene,
      this.#occluders.marshal(occluders),
      matrices,
      count,
      sizeOf.mat4,
    );
    if (result !== C.OK)
      throw new HeedError(
        result,
        { occluders },
        findInvalidTransform(result, matrices, count) ?? this.#findInvalidId(result, occluders),
      );
  }

  /** An occluder starts switched on. */
  setEnabled(occluders: Ids, isEnabled: boolean): void {
    const scene = this.beginCall();
    const ids = this.#occluders.marshal(occluders);
    const result = wasm.heed_scene_enable_occluders(scene, ids, countIds(occluders), isEnabled ? 1 : 0);
    if (result !== C.OK) throw new HeedError(result, { occluders }, this.#findInvalidId(result, occluders));
  }

  /** An occluder hides things only in views that see one of its layers. It starts on all. */
  setLayers(occluders: Ids, layers: number): void {
    const scene = this.beginCall();
    const ids = this.#occluders.marshal(occluders);
    const result = wasm.heed_scene_set_layers(scene, ids, marshalInteger(layers), countIds(occluders), 0);
    if (result !== C.OK) throw new HeedError(result, { occluders }, this.#findInvalidId(result, occluders));
  }

  /** For a floating origin: adds `offset` to every occluder's translation. */
  shift(offset: Vec3): void {
    const result = wasm.heed_scene_shift(this.beginCall(), marshalVec3(offset));
    if (result !== C.OK) throw new HeedError(result, { offset });
  }

  /** Describes the scene. */
  getStats(): OccluderSceneStats {
    const scene = this.beginCall();
    const stats = allocateSizedScratch(sizeOf.sceneStats);
    check(wasm.heed_scene_read_stats(scene, stats));
    return {
      bytes: getU64(stats + at.sceneStats.bytes),
      ...getFields(stats, at.sceneStats, ["meshCount", "occluderCount"]),
    };
  }

  #findInvalidId(result: number, occluders: Ids): InvalidElement | undefined {
    if (result !== C.ERROR_NO_SUCH_OCCLUDER) {
      return findDuplicateId(result, "occluders", occluders);
    }
    // Listing an id twice always fails, so it changes nothing, and the result says whether the id is stale.
    return findElement(
      "occluders",
      occluders,
      (id) => wasm.heed_scene_remove_occluders(this.beginCall(), this.#occluders.marshal(id, 2), 2) === result,
    );
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_scene_destroy(address);
  }
}
