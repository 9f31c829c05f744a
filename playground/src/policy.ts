// What the controls mean to heed.
import type { Bands, Channel } from "heed";
import { CLOSE, FAR, MEDIUM, REMOTE, TIERS, UNSEEN } from "./tiers.ts";

export interface Settings {
  heed: boolean;
  occlusion: boolean;
  hysteresis: boolean;
  budget: boolean;
  freeze: boolean;
  tour: boolean;
  walkerCount: number;
  bandScale: number;
  /** The maximum time of the ticks in a frame, or 0 for no cap. */
  capMs: number;
}

/** Where each band ends, in metres, at a `bandScale` of 1. */
const BAND_DISTANCES = [22, 55, 130];
const ALWAYS_CLOSE = Array.from({ length: BAND_DISTANCES.length + 1 }, () => CLOSE);

export function getBandDistances({ bandScale }: Settings): number[] {
  return BAND_DISTANCES.map((metres) => Math.round(metres * bandScale));
}

export function makeBands(settings: Settings): Bands {
  const distances = getBandDistances(settings);
  return { distances, hysteresis: settings.hysteresis ? distances.map((distance) => distance * 0.08) : undefined };
}

/** It is unpaced: a change of tier costs a walker nothing, and pacing would leave some in view in a hidden tier. */
export function makeChannel({ budget, hysteresis, capMs }: Settings): Channel {
  return {
    name: "steering",
    tiers: TIERS.map(({ rate }) => rate),
    visibleTiers: budget ? [CLOSE, MEDIUM, FAR, FAR] : ALWAYS_CLOSE,
    hiddenTiers: budget ? [MEDIUM, UNSEEN, UNSEEN, REMOTE] : ALWAYS_CLOSE,
    minDwellMs: hysteresis ? 600 : 0,
    // A walker keeps walking between ticks, so one that comes into view needs no immediate tick in excess of the cap.
    spreadsFirstTicks: true,
    cap: { maxMs: budget ? capMs : 0 },
  };
}
