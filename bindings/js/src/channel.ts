import { HeedError } from "./error.js";
import { getPacing, getRate, setPacing, setRate, type Pacing, type Rate } from "./rates.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { getF32, getFields, getString, getU32, getMemoryViews, setF32, setU32 } from "./wasm/memory.js";
import { getMs, setMs, requireUint32 } from "./wasm/numbers.js";

/** How often a tier's members tick. `{}` is off. */
export interface Tier extends Rate {
  /** Only the nearest this many get the tier, and the others try for the next. The last tier has no cap. */
  maxMembers?: number | undefined;
}

/** One kind of work, such as AI or animation. */
export interface Channel extends Pacing {
  /** For the game's own logs. Up to 31 bytes. */
  name?: string;
  /** Up to 8, the best first. The default is two: every frame, and off. */
  tiers?: readonly Tier[];
  /** The tier for each band when visible. Bands beyond the array get the last tier. */
  visibleTiers?: readonly number[];
  /** The same when hidden. */
  hiddenTiers?: readonly number[];
  /** How long, in real time, a member keeps a tier before it can be demoted. */
  minDwellMs?: number;
  /** In a capped tier, a member that has it is ranked as if nearer by this fraction: 0 to 1. The default is 0.1. */
  incumbentBias?: number;
  /** The maximum number of transitions in a frame. The default of 0 is unpaced. */
  maxTransitions?: number;
  /** The longest that pacing holds a demotion back, in frames. The default is 120. */
  maxDemotionWait?: number;
  /** The channel goes only by the views that have one of these `tags`. The default of 0 is every view. */
  viewTags?: number;
  /** Its share of the shared cap, relative to other channels. The default of 0 is outside that cap, unless all are 0. */
  sharedCapWeight?: number;
  /** An earlier channel. A member ticks exactly when it does there, unless it is off here. The default is null. */
  ticksWith?: number | null;
  /** An earlier channel. A visible member that runs there is not off here. The default is null. */
  runsWith?: number | null;
  /** Whether members that come into view wait their turn, and do not tick in that frame. The default is false. */
  spreadsFirstTicks?: boolean;
}

const NAME_BYTES = at.channelDef.visibleTiers - at.channelDef.name;
const TABLE_BYTES = at.channelDef.hiddenTiers - at.channelDef.visibleTiers;

function setName(address: number, name: string): void {
  const bytes = new TextEncoder().encode(`${name}\0`);
  if (bytes.length > NAME_BYTES) {
    throw new HeedError(C.ERROR_CHANNEL_NAME, { name });
  }
  getMemoryViews().u8.set(bytes, address);
}

function setTiers(def: number, tiers: readonly Tier[]): void {
  if (tiers.length > C.MAX_TIERS) {
    throw new HeedError(C.ERROR_TIER_COUNT, { tiers });
  }
  setU32(def + at.channelDef.tierCount, tiers.length);
  tiers.forEach((tier, index) => {
    const address = def + at.channelDef.tiers + index * sizeOf.tier;
    setRate(address + at.tier.rate, tier);
    setU32(address + at.tier.maxMembers, requireUint32(tier.maxMembers ?? 0, "maxMembers"));
  });
}

function setTable(address: number, tiers: readonly number[], name: string): void {
  if (tiers.length > TABLE_BYTES) {
    throw new HeedError(C.ERROR_TOO_MANY_THRESHOLDS, { bandCount: tiers.length });
  }
  for (let band = 0; band < TABLE_BYTES; band++) {
    getMemoryViews().u8[address + band] = Math.min(
      requireUint32(tiers.at(band) ?? C.LAST_TIER, name, band),
      C.LAST_TIER,
    );
  }
}

function getTable(address: number): number[] {
  const tiers = Array.from(getMemoryViews().u8.subarray(address, address + TABLE_BYTES));
  while (tiers.at(-1) === C.LAST_TIER) {
    tiers.pop();
  }
  return tiers;
}

function getSourceChannel(address: number): number | null {
  const channel = getU32(address);
  return channel === C.NO_CHANNEL ? null : channel;
}

/** @internal Does not write the fields that `channel` omits. */
export function setChannel(def: number, channel: Channel): void {
  const { name, tiers, visibleTiers, hiddenTiers, minDwellMs, incumbentBias, viewTags } = channel;
  if (name !== undefined) setName(def + at.channelDef.name, name);
  if (tiers) setTiers(def, tiers);
  if (visibleTiers) setTable(def + at.channelDef.visibleTiers, visibleTiers, "visibleTiers");
  if (hiddenTiers) setTable(def + at.channelDef.hiddenTiers, hiddenTiers, "hiddenTiers");
  if (minDwellMs !== undefined) setMs(def + at.channelDef.minDwellNs, minDwellMs, "minDwellMs");
  if (incumbentBias !== undefined) setF32(def + at.channelDef.incumbentBias, incumbentBias);
  if (viewTags !== undefined) setU32(def + at.channelDef.viewTags, viewTags);
  for (const field of ["maxTransitions", "maxDemotionWait", "sharedCapWeight"] as const) {
    const value = channel[field];
    if (value !== undefined) setU32(def + at.channelDef[field], requireUint32(value, field));
  }
  if (channel.spreadsFirstTicks !== undefined) {
    setU32(def + at.channelDef.spreadsFirstTicks, Number(channel.spreadsFirstTicks));
  }
  for (const field of ["ticksWith", "runsWith"] as const) {
    const value = channel[field];
    if (value !== undefined) setU32(def + at.channelDef[field], requireUint32(value ?? C.NO_CHANNEL, field));
  }
  setPacing(def, at.channelDef, channel);
}

/** @internal */
export function getChannel(def: number): Required<Channel> {
  return {
    name: getString(def + at.channelDef.name),
    tiers: Array.from({ length: getU32(def + at.channelDef.tierCount) }, (_, index) => {
      const address = def + at.channelDef.tiers + index * sizeOf.tier;
      return { ...getRate(address + at.tier.rate), maxMembers: getU32(address + at.tier.maxMembers) };
    }),
    visibleTiers: getTable(def + at.channelDef.visibleTiers),
    hiddenTiers: getTable(def + at.channelDef.hiddenTiers),
    minDwellMs: getMs(def + at.channelDef.minDwellNs),
    incumbentBias: getF32(def + at.channelDef.incumbentBias),
    ...getFields(def, at.channelDef, ["maxTransitions", "maxDemotionWait", "viewTags", "sharedCapWeight"]),
    ticksWith: getSourceChannel(def + at.channelDef.ticksWith),
    runsWith: getSourceChannel(def + at.channelDef.runsWith),
    spreadsFirstTicks: getU32(def + at.channelDef.spreadsFirstTicks) !== 0,
    ...getPacing(def, at.channelDef),
  };
}
