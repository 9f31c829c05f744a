import { check, HeedError, type InvalidElement } from "./error.js";
import { countIds, IdCodec, type Id, type Ids } from "./ids.js";
import { findDuplicateId, findElement } from "./invalid-elements.js";
import { getTickStats, setCap, setPacing, marshalRate } from "./rates.js";
import type { Cap, Pacing, Rate, TickStats } from "./rates.js";
import { FilteredRecords, type List } from "./records.js";
import { Resource } from "./resource.js";
import { Tick } from "./ticks.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { copyFloatsOut, marshalUserData } from "./wasm/arrays.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { getF32, getU32, getU64, setU32 } from "./wasm/memory.js";
import { requireUint32 } from "./wasm/numbers.js";
import { allocateScratch, allocateSizedScratch, marshalMs } from "./wasm/scratch.js";

/** How to make a scheduler. */
export interface SchedulerOptions extends Pacing {
  /** Tasks to reserve memory for. */
  capacity?: number;
}

/** What a scheduler holds now, and what its last update did. */
export interface SchedulerStats extends TickStats {
  bytes: number;
  taskCount: number;
}

/** Spreads recurring tasks over frames. It runs nothing and reads no clock. */
export class Scheduler extends Resource {
  readonly #ids = new IdCodec();
  readonly #ticks = new FilteredRecords(this, () => new Tick(this.#ids, at.tick), sizeOf.tick);

  constructor(options: SchedulerOptions = {}) {
    super(
      create(
        "scheduler",
        sizeOf.schedulerDef,
        (def) => {
          setU32(def + at.schedulerDef.capacity, requireUint32(options.capacity ?? 0, "capacity"));
          setPacing(def, at.schedulerDef, options);
        },
        options,
      ),
    );
  }

  /** Reserves capacity for this many tasks in all. */
  reserve(capacity: number): void {
    const result = wasm.heed_scheduler_reserve(this.beginCall(), requireUint32(capacity, "capacity"));
    if (result !== C.OK) throw new HeedError(result, { capacity });
  }

  /** Takes effect in the next update. */
  setCap(cap: Cap): void {
    const scheduler = this.beginCall();
    const address = allocateScratch(sizeOf.cap);
    setCap(address, cap);
    const result = wasm.heed_scheduler_set_cap(scheduler, address);
    if (result !== C.OK) throw new HeedError(result, { cap });
  }

  /** The first tick comes within one period. The default `userData` is the task's slot. */
  add(rate: Rate, userData?: number): Id {
    return this.#ids.get(this.#add(rate, 1, userData));
  }

  /** Adds `count` tasks at one rate, and returns their ids. */
  addMany(rate: Rate, count: number, userData?: ArrayLike<number>): Float64Array {
    return this.#ids.getMany(this.#add(rate, requireUint32(count, "count"), userData), count);
  }

  /** An unread tick of a removed task is marked. */
  remove(tasks: Ids): void {
    const result = wasm.heed_scheduler_remove_tasks(this.beginCall(), this.#ids.marshal(tasks), countIds(tasks));
    if (result !== C.OK) throw new HeedError(result, { tasks }, this.#findInvalidId(result, tasks));
  }

  /** The next tick comes within one new period, and no time is lost. */
  setRate(tasks: Ids, rate: Rate): void {
    const result = wasm.heed_scheduler_set_rates(
      this.beginCall(),
      this.#ids.marshal(tasks),
      marshalRate(rate),
      countIds(tasks),
      0,
    );
    if (result !== C.OK) throw new HeedError(result, { tasks, rate }, this.#findInvalidId(result, tasks));
  }

  /** Begins a frame, `frameMs` after the last, and returns its ticks. */
  update(frameMs: number): List<Tick> {
    const result = wasm.heed_js_scheduler_update(this.beginCall(), marshalMs(frameMs, "frameMs"));
    if (result !== C.OK) throw new HeedError(result, { frameMs });
    return this.ticks;
  }

  /** The tasks to run in this frame. */
  get ticks(): List<Tick> {
    const scheduler = this.beginCall();
    const list = allocateScratch(sizeOf.ticks);
    wasm.heed_scheduler_get_ticks(list, scheduler);
    return this.#ticks.load(list, at.ticks);
  }

  /** Says what this frame's ticks took, which teaches the scheduler their cost. */
  report(workMs: number): void {
    const result = wasm.heed_js_scheduler_report(this.beginCall(), marshalMs(workMs, "workMs"));
    if (result !== C.OK) throw new HeedError(result, { workMs });
  }

  /** How far a task is from its last tick to its next, from 0 to 1. */
  getBlend(task: Id): number {
    return getF32(this.#marshalBlends(task));
  }

  /** The same for many tasks. */
  getBlends(tasks: ArrayLike<Id>, out: Float32Array = new Float32Array(tasks.length)): Float32Array {
    return copyFloatsOut(this.#marshalBlends(tasks), tasks.length, out);
  }

  /** Describes the last update. */
  getStats(): SchedulerStats {
    const scheduler = this.beginCall();
    const stats = allocateSizedScratch(sizeOf.schedulerStats);
    check(wasm.heed_scheduler_read_stats(scheduler, stats));
    return {
      bytes: getU64(stats + at.schedulerStats.bytes),
      taskCount: getU32(stats + at.schedulerStats.taskCount),
      ...getTickStats(stats, at.schedulerStats),
    };
  }

  /** Returns the address of the new ids. */
  #add(rate: Rate, count: number, userData: number | ArrayLike<number> | undefined): number {
    const scheduler = this.beginCall();
    const values = userData === undefined ? 0 : marshalUserData(userData, count);
    const ids = allocateScratch(count * sizeOf.taskId);
    const result = wasm.heed_scheduler_add_tasks(scheduler, marshalRate(rate), count, 0, values, ids);
    if (result !== C.OK) throw new HeedError(result, { rate, count });
    return ids;
  }

  #marshalBlends(tasks: Ids): number {
    const scheduler = this.beginCall();
    const blends = allocateScratch(countIds(tasks) * 4);
    const result = wasm.heed_scheduler_get_blends(scheduler, this.#ids.marshal(tasks), countIds(tasks), blends);
    if (result !== C.OK) throw new HeedError(result, { tasks }, this.#findInvalidId(result, tasks));
    return blends;
  }

  #findInvalidId(result: number, tasks: Ids): InvalidElement | undefined {
    if (result !== C.ERROR_NO_SUCH_TASK) {
      return findDuplicateId(result, "tasks", tasks);
    }
    return findElement(
      "tasks",
      tasks,
      (task) =>
        wasm.heed_scheduler_get_blends(this.beginCall(), this.#ids.marshal(task), 1, allocateScratch(4)) === result,
    );
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_scheduler_destroy(address);
  }
}
