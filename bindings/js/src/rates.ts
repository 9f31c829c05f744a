// How often work runs and how much of it may, for the scheduler and the budget alike.
import { at, C, sizeOf } from "./wasm/abi.js";
import { getFields, getI32, getU32, getMemoryViews, setU32 } from "./wasm/memory.js";
import { getMs, requireInt32, setMs, requireUint32 } from "./wasm/numbers.js";
import { allocateScratch } from "./wasm/scratch.js";

/** How often a task runs. Set one period at most. With neither, the task is off. */
export interface Rate {
  everyFrames?: number | undefined;
  /** Up to an hour. A task runs at most once a frame. */
  everyMs?: number | undefined;
  /** The longest wait under a cap, in periods, from 1 (never skipped) to 1024. The default is 8. */
  maxStretch?: number | undefined;
  /** Under a cap, lower priorities are stretched first. A budget's tiers ignore it. */
  priority?: number | undefined;
}

/** How much may run in a frame. What is left out, or 0, is no cap. Longest waits win over both. */
export interface Cap {
  /** Takes effect once the cost of a tick is known, from a report or `tickCostMs`. */
  maxMs?: number | undefined;
  maxTicks?: number | undefined;
}

/** How a scheduler or a channel paces its ticks. */
export interface Pacing {
  cap?: Cap | undefined;
  /** A guess at what one tick costs, until the first report. */
  tickCostMs?: number | undefined;
  /** How much of the time spent off the next tick delivers. The default of 0 drops it all, and Infinity keeps it all. */
  maxOffMs?: number | undefined;
}

/** What the last update did with the ticks. */
export interface TickStats {
  tickCount: number;
  /** Ticks that the periods asked for and the cap held back. */
  deferredCount: number;
  /** Ticks beyond the cap, which longest waits forced. */
  overCapCount: number;
  /** What the time cap allows for one tick, or 0 while that is unknown. */
  tickCostMs: number;
}

type PacingOffsets = Record<"cap" | "tickCostNs" | "maxOffNs", number>;

/** @internal */
export function setRate(address: number, rate: Rate): void {
  setMs(address + at.rate.periodNs, rate.everyMs ?? 0, "everyMs");
  setU32(address + at.rate.periodFrames, requireUint32(rate.everyFrames ?? 0, "everyFrames"));
  setU32(address + at.rate.maxStretch, requireUint32(rate.maxStretch ?? C.DEFAULT_STRETCH, "maxStretch"));
  setU32(address + at.rate.priority, requireInt32(rate.priority ?? 0, "priority"));
  setU32(address + at.rate.reserved, 0);
}

/** @internal */
export function getRate(address: number): Rate {
  return {
    everyFrames: getU32(address + at.rate.periodFrames),
    everyMs: getMs(address + at.rate.periodNs),
    maxStretch: getU32(address + at.rate.maxStretch),
    priority: getI32(address + at.rate.priority),
  };
}

/** @internal */
export function marshalRate(rate: Rate): number {
  const address = allocateScratch(sizeOf.rate);
  setRate(address, rate);
  return address;
}

/** @internal */
export function setCap(address: number, cap: Cap): void {
  getMemoryViews().u8.fill(0, address, address + sizeOf.cap);
  setMs(address + at.cap.maxNs, cap.maxMs ?? 0, "maxMs");
  setU32(address + at.cap.maxTicks, requireUint32(cap.maxTicks ?? 0, "maxTicks"));
}

/** @internal Does not write the fields that `pacing` omits. */
export function setPacing(def: number, offsets: PacingOffsets, pacing: Pacing): void {
  if (pacing.cap) setCap(def + offsets.cap, pacing.cap);
  if (pacing.tickCostMs !== undefined) setMs(def + offsets.tickCostNs, pacing.tickCostMs, "tickCostMs");
  if (pacing.maxOffMs !== undefined) setMs(def + offsets.maxOffNs, pacing.maxOffMs, "maxOffMs");
}

/** @internal */
export function getPacing(def: number, offsets: PacingOffsets): { cap: Cap; tickCostMs: number; maxOffMs: number } {
  return {
    cap: { maxMs: getMs(def + offsets.cap + at.cap.maxNs), maxTicks: getU32(def + offsets.cap + at.cap.maxTicks) },
    tickCostMs: getMs(def + offsets.tickCostNs),
    maxOffMs: getMs(def + offsets.maxOffNs),
  };
}

/** @internal */
export function getTickStats(stats: number, offsets: typeof at.schedulerStats | typeof at.channelStats): TickStats {
  return {
    tickCostMs: getMs(stats + offsets.tickCostNs),
    ...getFields(stats, offsets, ["tickCount", "deferredCount", "overCapCount"]),
  };
}
