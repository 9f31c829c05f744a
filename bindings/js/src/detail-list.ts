import { check, HeedError, type InvalidElement } from "./error.js";
import { findIndex } from "./invalid-elements.js";
import { Entry, Records, type List } from "./records.js";
import { Resource } from "./resource.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { getI32, getU16, getU32, getU64, getU8, getMemoryViews, setF32, setU32 } from "./wasm/memory.js";
import { requireUint32, setMs } from "./wasm/numbers.js";
import { allocateScratch, marshalMs } from "./wasm/scratch.js";

/** In place of a table's index: the object is drawn at level 0 whenever it is visible. */
export const NO_TABLE: number = C.NO_TABLE;

/** The levels that some objects share. A size is the fraction of the view's height that a bounding sphere fills. */
export interface DetailTable {
  /** The minimum size of each of 1 to 16 levels, descending. Below the last, an object is not drawn. */
  sizes: ArrayLike<number>;
  /** An object whose centre is farther than this from the view's reference point is not drawn. 0 is no limit. */
  maxDistance?: number | undefined;
  /** In a world, an object leaves a level for a coarser one only below its minimum size times 1 - `hysteresis`. */
  hysteresis?: number | undefined;
  /** The next level blends in from a level's minimum size times 1 + `fade`. A table cannot also have hysteresis. */
  fade?: number | undefined;
  /**
   * In `World.cullToDraws`, the time that an object takes to change level, appear or disappear: up to one hour. It
   * needs `DetailList.setFrameTime`. The default of 0 is no timed fade. A table cannot also have a `fade`.
   */
  fadeMs?: number | undefined;
}

/** How to make a draw list. */
export interface DetailListOptions {
  tables?: readonly DetailTable[] | undefined;
  /** Drawn objects to reserve memory for. */
  capacity?: number;
  /** Makes a world list each drawn object's user data too, for `getUserData`. */
  hasUserData?: boolean;
}

const DURATION_BYTES = 8;
const fadeKinds = {
  [C.FADE_NONE]: "none",
  [C.FADE_TO_NEXT_LEVEL]: "toNextLevel",
  [C.FADE_OUT]: "out",
  [C.FADE_IN]: "in",
} as const;

/** Objects that are drawn with one mesh, or while they fade with two. */
export class DrawBatch extends Entry {
  /** Where it starts in the list's `indices` and `fades`. */
  get first(): number {
    return getU32(this.address + at.drawBatch.first);
  }

  /** Never 0. */
  get count(): number {
    return getU32(this.address + at.drawBatch.count);
  }

  /** The table's index, or `NO_TABLE`. */
  get table(): number {
    return getU16(this.address + at.drawBatch.table);
  }

  /** 0 is the finest. */
  get level(): number {
    return getU8(this.address + at.drawBatch.level);
  }

  /** Whether `fadeKind` is other than "none". Without proxies and `fadeMs`, that is always "toNextLevel". */
  get isFading(): boolean {
    return getU8(this.address + at.drawBatch.isFading) !== 0;
  }

  /**
   * How each object is blended by its entry in `fades`. Only proxies and timed fades cause the last two.
   * - "toNextLevel": `level` has the weight 1 - fade, and the next level, if there is one, has the weight fade.
   * - "out": `level` has the weight 1 - fade, and no other level is drawn.
   * - "in": `level` has the weight fade, and no other level is drawn.
   */
  get fadeKind(): "none" | "toNextLevel" | "out" | "in" {
    return fadeKinds[getU8(this.address + at.drawBatch.isFading) as keyof typeof fadeKinds];
  }
}

function setTable(address: number, table: DetailTable, index: number): void {
  const { sizes, maxDistance = 0, hysteresis = 0, fade = 0 } = table;
  if (sizes.length > C.MAX_LEVELS) {
    throw new HeedError(C.ERROR_LEVEL_COUNT, {}, { name: "tables", index, value: table });
  }
  setU32(address + at.detailTable.levelCount, sizes.length);
  getMemoryViews().f32.set(sizes, (address + at.detailTable.sizes) >> 2);
  setF32(address + at.detailTable.maxDistance, maxDistance);
  setF32(address + at.detailTable.hysteresis, hysteresis);
  setF32(address + at.detailTable.fade, fade);
}

/**
 * Returns the address of the tables' durations, or 0 if none has one. C checks them only once the tables have been
 * replaced, so they are checked here, where a rejection changes nothing.
 */
function marshalFadeDurations(tables: readonly DetailTable[]): number {
  const address = allocateScratch(tables.length * DURATION_BYTES);
  let hasDuration = false;
  for (let index = 0; index < tables.length; index++) {
    const { fade = 0, fadeMs = 0 } = tables[index];
    if (fadeMs !== 0) hasDuration = true;
    setMs(address + index * DURATION_BYTES, fadeMs, "fadeMs");
    const durationNs = getU64(address + index * DURATION_BYTES);
    if (durationNs > C.MAX_PERIOD_NS || (durationNs > 0 && fade > 0)) {
      throw new HeedError(C.ERROR_FADE_DURATION, {}, { name: "tables", index, value: tables[index] });
    }
  }
  return hasDuration ? address : 0;
}

/**
 * Tables of levels of detail, and what `Culler.cullToDraws` or `World.fillDetailList` last chose from them. Use one for each
 * view that is drawn. Its arrays may be longer than the results. Get them anew after any call to heed.
 */
export class DetailList extends Resource {
  readonly #batches = new Records(this, () => new DrawBatch(), sizeOf.drawBatch);
  #count = 0;
  #indicesAddress = 0;
  #fadesAddress = 0;
  #userDataAddress = 0;
  #indices = new Uint32Array(0);
  #fades = new Float32Array(0);

  constructor({ tables, capacity = 0, hasUserData }: DetailListOptions = {}) {
    super(
      create(
        "draw_list",
        sizeOf.drawListDef,
        (def) => {
          setU32(def + at.drawListDef.capacity, requireUint32(capacity, "capacity"));
          if (hasUserData) setU32(def + at.drawListDef.hasUserData, 1);
        },
        { capacity },
      ),
    );
    try {
      if (tables) this.setTables(tables);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Copies up to 65,535 tables in place of the list's own. */
  setTables(tables: readonly DetailTable[]): void {
    const list = this.beginCall();
    const address = allocateScratch(tables.length * sizeOf.detailTable);
    for (let i = 0; i < tables.length; i++) {
      setTable(address + i * sizeOf.detailTable, tables[i], i);
    }
    const durations = marshalFadeDurations(tables);
    const result = wasm.heed_draw_list_set_tables(list, address, tables.length);
    if (result !== C.OK)
      throw new HeedError(result, { tableCount: tables.length }, DetailList.#findInvalidTable(result, tables));
    if (durations !== 0) check(wasm.heed_draw_list_set_fade_durations(list, durations, tables.length));
  }

  /**
   * Gives the time since the list's last `World.cullToDraws`, by which the next one advances timed fades. 0 pauses
   * them. Call it in every frame, since one that is given no time does not fade.
   */
  setFrameTime(frameMs: number): void {
    const result = wasm.heed_js_draw_list_set_frame_time(this.beginCall(), marshalMs(frameMs, "frameMs"));
    if (result !== C.OK) throw new HeedError(result, { frameMs });
  }

  /** For a camera cut: the next `World.cullToDraws` ends every timed fade, and starts none. */
  snap(): void {
    check(wasm.heed_draw_list_snap(this.getAddress()));
  }

  /**
   * By table and then level, and at each level the steady objects before those that fade to the next. The batches that
   * fade "out", and then those that fade "in", follow in the same order.
   */
  get batches(): List<DrawBatch> {
    this.getAddress();
    return this.#batches;
  }

  /** The number of objects in all batches. */
  get count(): number {
    this.getAddress();
    return this.#count;
  }

  /** Starts with the objects' indices in the caller's array, or from a world their slots, batch by batch. */
  get indices(): Uint32Array {
    if (this.#indices.length < this.count || this.#indices.byteOffset !== this.#indicesAddress) {
      this.#indices = new Uint32Array(getMemoryViews().buffer, this.#indicesAddress, this.#count);
    }
    return this.#indices;
  }

  /** Beside each index of a fading batch, its fade from 0 to 1: see `DrawBatch.fadeKind`. The others are unspecified. */
  get fades(): Float32Array {
    if (this.#fades.length < this.count || this.#fades.byteOffset !== this.#fadesAddress) {
      this.#fades = new Float32Array(getMemoryViews().buffer, this.#fadesAddress, this.#count);
    }
    return this.#fades;
  }

  /** The user data of the object at `indices[index]`. The list must have `hasUserData`, and a world must have filled it. */
  getUserData(index: number): number {
    if (requireUint32(index, "index") >= this.count) {
      throw new RangeError(`heed: index: expected less than ${String(this.count)}, got ${String(index)}`);
    }
    if (this.#userDataAddress === 0) {
      throw new Error("heed: getUserData needs a list with hasUserData that a world has filled");
    }
    return getU64(this.#userDataAddress + 8 * index);
  }

  /**
   * Makes `batches`, `count`, `indices`, `fades` and `getUserData` describe `views[viewIndex]` of the last
   * `World.cullToDraws`, and returns the batches. There are none if there was no such view. Filling selects view 0.
   */
  selectView(viewIndex: number): List<DrawBatch> {
    const list = this.beginCall();
    const draws = allocateScratch(sizeOf.draws);
    wasm.heed_draw_list_get_view(draws, list, requireUint32(viewIndex, "viewIndex"));
    this.#userDataAddress = wasm.heed_draw_list_get_user_data(list, viewIndex);
    this.#count = getI32(draws + at.draws.count);
    this.#indicesAddress = getI32(draws + at.draws.indices);
    this.#fadesAddress = getI32(draws + at.draws.fades);
    return this.#batches.setRange(getI32(draws + at.draws.batches), getI32(draws + at.draws.batchCount));
  }

  /** Tests each table on a temporary list, so that only C defines what is valid. */
  static #findInvalidTable(result: number, tables: readonly DetailTable[]): InvalidElement | undefined {
    if (result === C.ERROR_TOO_MANY_TABLES || result === C.ERROR_OUT_OF_MEMORY) {
      return undefined;
    }
    const list = new DetailList();
    const address = allocateScratch(sizeOf.detailTable);
    const index = findIndex(tables.length, (i) => {
      setTable(address, tables[i], i);
      return wasm.heed_draw_list_set_tables(list.getAddress(), address, 1) === result;
    });
    list.dispose();
    return index === undefined ? undefined : { name: "tables", index, value: tables[index] };
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_draw_list_destroy(address);
  }
}
