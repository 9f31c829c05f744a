import { setBands, type Bands } from "./bands.js";
import type { DepthBuffer } from "./depth-buffer.js";
import type { DrawBatch, DetailList } from "./detail-list.js";
import { HeedError } from "./error.js";
import type { Floats } from "./float-buffer.js";
import type { List } from "./records.js";
import { Resource } from "./resource.js";
import { marshalView, type View } from "./view.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { getZeroCopyAddress, BOX_FLOATS, countItems, MATRIX_FLOATS, SPHERE_FLOATS } from "./wasm/arrays.js";
import { marshalFloats, marshalTableIndices } from "./wasm/arrays.js";
import { wasm } from "./wasm/instance.js";
import { getFields, getU32, getMemoryViews, setU32 } from "./wasm/memory.js";
import { requireUint32 } from "./wasm/numbers.js";
import { ResultArray } from "./wasm/result-array.js";
import { allocate, beginCall, allocateScratch } from "./wasm/scratch.js";

/** The objects to cull. With both spheres and boxes, an object is visible if both of its bounds are. */
export interface CullInput {
  /** 4 numbers each. With `transforms`, a single sphere serves for all. */
  spheres?: Floats | undefined;
  /** 6 numbers each. With `transforms`, a single box serves for all. */
  boxes?: Floats | undefined;
  /** 16 numbers each, from local bounds to the world. */
  transforms?: Floats | undefined;
  /** The default is all that the arrays hold. */
  count?: number | undefined;
  /** For `cullToBands` and `hideBeyondLastBand`. Hysteresis needs a history, so it has no effect here. */
  bands?: Bands | undefined;
  /** Drawn for the same view. It hides what the planes keep. */
  depthBuffer?: DepthBuffer | undefined;
}

/** The objects to cull, and their levels of detail. */
export interface DrawInput extends CullInput {
  /** Into the draw list's tables, or `NO_TABLE`: one index for all, or one each. A `Uint16Array` is the fastest. */
  tableIndices: number | ArrayLike<number>;
}

/** What the last call found. */
export interface CullStats {
  visibleCount: number;
  /** Kept visible because their bounds could not be tested. */
  invalidCount: number;
  /** Hidden by the depth buffer alone. */
  occludedCount: number;
}

const NONE: ArrayLike<number> = [];

function countObjects({ spheres, boxes, transforms, count }: CullInput): number {
  if (transforms) {
    return countItems(transforms, MATRIX_FLOATS, count);
  }
  return spheres ? countItems(spheres, SPHERE_FLOATS, count) : countItems(boxes ?? NONE, BOX_FLOATS, count);
}

function marshalDef(input: CullInput, count: number): number {
  const { spheres, boxes, transforms } = input;
  const isSphereShared = transforms !== undefined && spheres?.length === SPHERE_FLOATS;
  const isBoxShared = transforms !== undefined && boxes?.length === BOX_FLOATS;
  const sphereCount = spheres ? countItems(spheres, SPHERE_FLOATS, isSphereShared ? 1 : count) : 0;
  const boxCount = boxes ? countItems(boxes, BOX_FLOATS, isBoxShared ? 1 : count) : 0;
  // Copying one array may grow the memory, and so detach another that already lies there.
  let boxAddress = getZeroCopyAddress(boxes);
  let transformAddress = getZeroCopyAddress(transforms);
  const sphereAddress = spheres ? marshalFloats(spheres, sphereCount * SPHERE_FLOATS) : 0;
  boxAddress ||= boxes ? marshalFloats(boxes, boxCount * BOX_FLOATS) : 0;
  transformAddress ||= transforms ? marshalFloats(transforms, count * MATRIX_FLOATS) : 0;

  const def = allocateScratch(sizeOf.cullDef);
  wasm.heed_cull_def_init(def, sizeOf.cullDef);
  setU32(def + at.cullDef.count, count);
  setU32(def + at.cullDef.spheres, sphereAddress);
  setU32(def + at.cullDef.boxes, boxAddress);
  setU32(def + at.cullDef.transforms, transformAddress);
  if (isSphereShared) setU32(def + at.cullDef.sphereStride, 0);
  if (isBoxShared) setU32(def + at.cullDef.boxStride, 0);
  if (input.bands) setBands(def + at.cullDef.bands, input.bands);
  if (input.depthBuffer) setU32(def + at.cullDef.depthBuffer, input.depthBuffer.getAddress());
  return def;
}

/**
 * Stateless culling, in place of a renderer's loop. The culler only holds the results of its last call, in arrays
 * that may be longer than the results. Get them anew after any call to heed.
 */
export class Culler extends Resource {
  readonly #indices = new ResultArray();
  readonly #states = new ResultArray();
  readonly #mask = new ResultArray();

  constructor() {
    beginCall();
    super(allocate(sizeOf.cullStats + sizeOf.buckets));
    getMemoryViews().u8.fill(0, this.getAddress(), this.#getBucketsAddress() + sizeOf.buckets);
    setU32(this.getAddress() + at.cullStats.size, sizeOf.cullStats);
  }

  /** Puts the visible objects in `indices`, in ascending order, and returns how many. */
  cull(view: View, input: CullInput): number {
    const stats = this.beginCall();
    const count = countObjects(input);
    const def = marshalDef(input, count);
    const result = wasm.heed_cull_to_indices(marshalView(view), def, this.#indices.reserve(count * 4), stats);
    if (result !== C.OK) throw new HeedError(result, { view, bands: input.bands });
    return getU32(stats + at.cullStats.visibleCount);
  }

  /** Sets bit `i % 8` of `mask[i >> 3]` for each visible object, and returns how many there are. */
  cullToMask(view: View, input: CullInput): number {
    const stats = this.beginCall();
    const count = countObjects(input);
    const def = marshalDef(input, count);
    const result = wasm.heed_cull_to_mask(marshalView(view), def, this.#mask.reserve(Math.ceil(count / 8)), stats);
    if (result !== C.OK) throw new HeedError(result, { view, bands: input.bands });
    return getU32(stats + at.cullStats.visibleCount);
  }

  /** Fills `states`, puts the visible objects in `indices` sorted by band, and returns how many. */
  cullToBands(view: View, input: CullInput): number {
    const stats = this.beginCall();
    const count = countObjects(input);
    const def = marshalDef(input, count);
    const states = this.#states.reserve(count);
    const indices = this.#indices.reserve(count * 4);
    const result = wasm.heed_cull_to_bands(marshalView(view), def, states, indices, this.#getBucketsAddress(), stats);
    if (result !== C.OK) throw new HeedError(result, { view, bands: input.bands });
    return getU32(stats + at.cullStats.visibleCount);
  }

  /**
   * Fills the list with the visible objects that are large and near enough, and returns its batches. Sizes and draw
   * distances are measured from `detailView`: give a shadow view the main one.
   */
  cullToDraws(view: View, input: DrawInput, list: DetailList, detailView?: View): List<DrawBatch> {
    const stats = this.beginCall();
    const count = countObjects(input);
    const def = marshalDef(input, count);
    const tables = marshalTableIndices(input.tableIndices, count);
    const stride = typeof input.tableIndices === "number" ? 0 : 2;
    const detail = detailView ? marshalView(detailView) : 0;
    const result = wasm.heed_cull_to_draws(marshalView(view), detail, def, tables, stride, list.getAddress(), stats);
    if (result !== C.OK) throw new HeedError(result, { view, detailView, bands: input.bands });
    return list.selectView(0);
  }

  /** From `cull` or `cullToBands`. */
  get indices(): Uint32Array {
    this.getAddress();
    return this.#indices.u32;
  }

  /** From `cullToMask`. */
  get mask(): Uint8Array {
    this.getAddress();
    return this.#mask.u8;
  }

  /** From `cullToBands`: every object's state. */
  get states(): Uint8Array {
    this.getAddress();
    return this.#states.u8;
  }

  /** After `cullToBands`, a band runs in `indices` from `bandStart(band)` up to `bandStart(band + 1)`. */
  bandStart(band: number): number {
    return getU32(this.#getBucketsAddress() + 4 * Math.min(requireUint32(band, "band"), C.MAX_THRESHOLDS + 1));
  }

  /** Describes the last call. */
  getStats(): CullStats {
    return getFields(this.getAddress(), at.cullStats, ["visibleCount", "invalidCount", "occludedCount"]);
  }

  #getBucketsAddress(): number {
    return this.getAddress() + sizeOf.cullStats;
  }

  /** @internal */
  protected destroy(address: number): void {
    this.#indices.release();
    this.#states.release();
    this.#mask.release();
    wasm.heed_js_release(address);
  }
}
