// What a budget says about one member: its floors, its leader, and why it has its tier.
import type { Id, IdCodec } from "./ids.js";
import type { State } from "./states.js";
import { at, C } from "./wasm/abi.js";
import { wasm } from "./wasm/instance.js";
import { getString, getU32, getU64, getU8 } from "./wasm/memory.js";
import { getMs } from "./wasm/numbers.js";

/** A member's own floors in one channel. A tier of null is no floor. */
export interface Floors {
  lastingTier: number | null;
  isLastingSoft: boolean;
  timedTier: number | null;
  isTimedSoft: boolean;
  /** The game time that the timed floor has left. */
  remainingMs: number;
}

function getFloorTier(address: number): number | null {
  return getU8(address) === C.LAST_TIER ? null : getU8(address);
}

/** @internal */
export function getFloors(address: number): Floors {
  return {
    lastingTier: getFloorTier(address + at.floors.lastingTier),
    isLastingSoft: getU8(address + at.floors.isLastingSoft) !== 0,
    timedTier: getFloorTier(address + at.floors.timedTier),
    isTimedSoft: getU8(address + at.floors.isTimedSoft) !== 0,
    remainingMs: getMs(address + at.floors.remainingNs),
  };
}

/** Whom a member follows. Both are 0 if it has no leader. */
export interface Following {
  leader: Id;
  /** A bit for each channel in which it follows. */
  channelMask: number;
}

const rules = {
  [C.RULE_NONE]: "none",
  [C.RULE_FLOOR]: "floor",
  [C.RULE_DWELL]: "dwell",
  [C.RULE_SET]: "set",
  [C.RULE_TIER_CAP]: "tierCap",
  [C.RULE_PACING]: "pacing",
  [C.RULE_NO_UPDATE]: "noUpdate",
  [C.RULE_RUNS_WITH]: "runsWith",
} as const;

/** What keeps a member in another tier than the one that it has earned. More may be added. */
export type TierRule = (typeof rules)[keyof typeof rules];

/** Why a member has its tier in one channel, and when it next ticks. */
export interface TierExplanation {
  rule: TierRule;
  /** The rule as a phrase for a log. */
  text: string;
  /** The view that earns it the best tier. It is 0 if that is an observer, or if none of the channel's views counts. */
  view: Id;
  /** What was looked up in the channel's tables. Its band is 127 while members sleep without a view. */
  state: State;
  earnedTier: number;
  /** The tier that it was last reported to have. */
  tier: number;
  /** Its next tick comes within this many updates or this much game time, as its tier counts. 0 if off or paused. */
  nextTickFrames: number;
  nextTickMs: number;
  isPaused: boolean;
  /** Whether a cap on ticks or time has lately stretched its period. */
  isStretched: boolean;
}

/** @internal */
export function getTierExplanation(address: number, viewIds: IdCodec): TierExplanation {
  const rule = getU32(address + at.tierExplanation.rule) as keyof typeof rules;
  return {
    rule: rules[rule],
    text: getString(wasm.heed_tier_rule_text(rule)),
    view: viewIds.get(address + at.tierExplanation.view),
    state: getU8(address + at.tierExplanation.state),
    earnedTier: getU8(address + at.tierExplanation.earnedTier),
    tier: getU8(address + at.tierExplanation.tier),
    nextTickFrames: getU64(address + at.tierExplanation.nextTickFrames),
    nextTickMs: getMs(address + at.tierExplanation.nextTickNs),
    isPaused: getU8(address + at.tierExplanation.isPaused) !== 0,
    isStretched: getU8(address + at.tierExplanation.isStretched) !== 0,
  };
}
