import { getFloors, getTierExplanation, type Floors, type Following, type TierExplanation } from "./budget-results.js";
import { getChannel, setChannel, type Channel } from "./channel.js";
import { check, HeedError, type InvalidElement } from "./error.js";
import { countIds, type Id, type IdCodec, type Ids } from "./ids.js";
import { findDuplicateId, findElement } from "./invalid-elements.js";
import { getTickStats, type TickStats } from "./rates.js";
import { FilteredRecords, type List } from "./records.js";
import { Resource } from "./resource.js";
import { MemberTick, Transition } from "./ticks.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { copyBytesOut, copyFloatsOut } from "./wasm/arrays.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { getF32, getFields, getU32, getU64, getU8, setU32 } from "./wasm/memory.js";
import { getOptionValue, requireUint32 } from "./wasm/numbers.js";
import { allocateScratch, allocateSizedScratch, marshalMs } from "./wasm/scratch.js";
import type { World } from "./world.js";

/** The channels of the "game" preset. */
export const GameChannel = {
  ai: C.GAME_AI,
  animation: C.GAME_ANIMATION,
  ik: C.GAME_IK,
  effects: C.GAME_EFFECTS,
} as const;

/** The channels of the "server" preset. */
export const ServerChannel = { ai: C.SERVER_AI, replication: C.SERVER_REPLICATION } as const;

/** How to make a budget. */
export interface BudgetOptions {
  /** Channels to begin with. Presets take bands 0, 1 and 2 as close, medium and far. */
  preset?: "none" | "game" | "server";
  /** Members to reserve memory for. */
  capacity?: number;
  /** Puts members in a channel's last tier while none of its views counts, as the "server" preset always does. */
  sleepWithoutViews?: boolean;
}

/** Where a floor holds, and for how long. */
export interface FloorOptions {
  /** The default is every channel. */
  channel?: number;
  /** In game time, counted from the next update. The default is Infinity. */
  durationMs?: number;
  /** Lets the caps on ticks and time still stretch the members' periods. */
  isSoft?: boolean;
}

/** What a budget holds now. */
export interface BudgetStats {
  bytes: number;
  memberCount: number;
  channelCount: number;
}

/** What the last update did in one channel. */
export interface ChannelStats extends TickStats {
  /** By the tier last reported for them. */
  memberCounts: number[];
  transitionCount: number;
  /** Transitions that pacing held back. */
  pendingCount: number;
  /** Transitions that were forced beyond `maxTransitions`. */
  overPaceCount: number;
}

/** @internal */
export const presets = { none: C.PRESET_NONE, game: C.PRESET_GAME, server: C.PRESET_SERVER };

function createBudget(world: World, { preset = "none", capacity = 0, sleepWithoutViews }: BudgetOptions): number {
  return create(
    "budget",
    sizeOf.budgetDef,
    (def) => {
      setU32(def + at.budgetDef.world, world.getAddress());
      setU32(def + at.budgetDef.capacity, requireUint32(capacity, "capacity"));
      setU32(def + at.budgetDef.preset, getOptionValue(presets, preset, "preset"));
      if (sleepWithoutViews) setU32(def + at.budgetDef.sleepWithoutViews, 1);
    },
    { capacity },
  );
}

/** Turns a world's states into tiers for each kind of work, and tiers into transitions and ticks. */
export class Budget extends Resource {
  readonly #world: World;
  readonly #ids: IdCodec;
  readonly #viewIds: IdCodec;
  readonly #transitions: FilteredRecords<Transition>;
  readonly #ticks: FilteredRecords<MemberTick>[] = [];

  constructor(world: World, options?: BudgetOptions);
  /** @internal */
  constructor(world: World, options: undefined, owner: Resource, address: number);
  constructor(world: World, options: BudgetOptions = {}, owner?: Resource, address?: number) {
    super(address ?? createBudget(world, options), owner);
    this.#world = world;
    this.#ids = world.objectIds;
    this.#viewIds = world.viewIds;
    this.#transitions = new FilteredRecords(this, () => new Transition(this.#ids, at.transition), sizeOf.transition);
    this.#addTickLists();
  }

  /** Reserves capacity for this many members in all. */
  reserve(capacity: number): void {
    const result = wasm.heed_budget_reserve(this.beginCall(), requireUint32(capacity, "capacity"));
    if (result !== C.OK) throw new HeedError(result, { capacity });
  }

  /** Returns the channel's number. They count up from 0. */
  addChannel(channel: Channel): number {
    const budget = this.beginCall();
    const def = allocateScratch(sizeOf.channelDef);
    wasm.heed_channel_def_init(def, sizeOf.channelDef);
    setChannel(def, channel);
    const result = wasm.heed_budget_add_channel(budget, def, 0);
    if (result !== C.OK) throw new HeedError(result, { channel });
    this.#addTickLists();
    return this.#ticks.length - 1;
  }

  /** A copy of a channel's settings. */
  getChannel(channel: number): Required<Channel> {
    return getChannel(this.#marshalChannel(channel));
  }

  /** Changes the given settings from the next update on. The number of tiers must stay as it is. */
  setChannel(channel: number, changes: Channel): void {
    const def = this.#marshalChannel(channel);
    setChannel(def, changes);
    const result = wasm.heed_budget_set_channel(this.getAddress(), channel, def);
    if (result !== C.OK) throw new HeedError(result, { channel, changes });
  }

  /** Caps the time that the channels with a `sharedCapWeight`, or all if none has one, take in a frame. 0 is no cap. */
  setSharedCap(maxMs: number): void {
    const result = wasm.heed_js_budget_set_shared_cap(this.beginCall(), marshalMs(maxMs, "maxMs"));
    if (result !== C.OK) throw new HeedError(result, { maxMs });
  }

  /** Pauses or resumes one channel, or all. A paused channel has transitions, but no ticks and no game time. */
  setPaused(isPaused: boolean, channel: number = C.ALL_CHANNELS): void {
    const result = wasm.heed_budget_set_paused(this.beginCall(), requireUint32(channel, "channel"), isPaused ? 1 : 0);
    if (result !== C.OK) throw new HeedError(result, { channel });
  }

  /** Makes objects of the world members. Each starts in every channel's last tier. */
  add(ids: Ids): void {
    const result = wasm.heed_budget_add_members(this.beginCall(), this.#ids.marshal(ids), countIds(ids));
    if (result !== C.OK) throw new HeedError(result, { ids }, this.#findInvalidId(result, ids));
  }

  /** A removed member gets no transition. Removing the object from the world does the same. */
  remove(ids: Ids): void {
    const result = wasm.heed_budget_remove_members(this.beginCall(), this.#ids.marshal(ids), countIds(ids));
    if (result !== C.OK) throw new HeedError(result, { ids }, this.#findInvalidId(result, ids));
  }

  /** Whether the object is a member. */
  has(id: Id): boolean {
    return wasm.heed_budget_has_member(this.beginCall(), this.#ids.marshal(id)) !== 0;
  }

  /** Keeps members in `tier` or a better one, past caps and pacing. A tier of null ends the floor. */
  setFloor(
    ids: Ids,
    tier: number | null,
    { channel = C.ALL_CHANNELS, durationMs = Infinity, isSoft }: FloorOptions = {},
  ): void {
    const budget = this.beginCall();
    const floor = requireUint32(tier ?? C.LAST_TIER, "tier");
    const members = this.#ids.marshal(ids);
    const duration = marshalMs(durationMs, "durationMs");
    const set = isSoft ? "heed_js_budget_set_soft_floors" : "heed_js_budget_set_floors";
    const result = wasm[set](budget, requireUint32(channel, "channel"), members, countIds(ids), floor, duration);
    if (result !== C.OK) throw new HeedError(result, { ids, tier, channel }, this.#findInvalidId(result, ids));
  }

  /** A member's own floors in one channel. */
  getFloors(channel: number, id: Id): Floors {
    const budget = this.beginCall();
    const floors = allocateScratch(sizeOf.floors);
    const result = wasm.heed_budget_get_floors(
      budget,
      requireUint32(channel, "channel"),
      this.#ids.marshal(id),
      1,
      floors,
    );
    if (result !== C.OK) throw new HeedError(result, { channel, id });
    return getFloors(floors);
  }

  /**
   * Makes members follow another, or with null none. A set takes the best of its tiers, and ticks on one frame.
   * With `channelMask`, such as `1 << GameChannel.ik`, they follow in only those channels.
   */
  setLeader(ids: Ids, leader: Id | null, channelMask: number = C.ALL_CHANNELS): void {
    const budget = this.beginCall();
    const members = this.#ids.marshal(ids);
    const result = wasm.heed_budget_set_leaders_masked(
      budget,
      members,
      countIds(ids),
      this.#ids.marshal(leader ?? 0),
      channelMask,
    );
    if (result !== C.OK)
      throw new HeedError(result, { ids, leader, channelMask }, this.#findInvalidFollower(result, ids, leader));
  }

  /** A member's own leader, and where it follows. */
  getLeader(id: Id): Following {
    const budget = this.beginCall();
    const leader = allocateScratch(sizeOf.objectId);
    const channelMask = allocateScratch(4);
    const result = wasm.heed_budget_get_leaders(budget, this.#ids.marshal(id), 1, leader, channelMask);
    if (result !== C.OK) throw new HeedError(result, { id });
    return { leader: this.#ids.get(leader), channelMask: getU32(channelMask) };
  }

  /** Call it after the world's update, with the time since the last call. It returns the transitions. */
  update(frameMs: number): List<Transition> {
    const result = wasm.heed_js_budget_update(this.beginCall(), marshalMs(frameMs, "frameMs"));
    if (result !== C.OK) throw new HeedError(result, { frameMs });
    return this.loadLists();
  }

  /** The same for slow motion. Dwell goes by `realMs`, and all else by `gameMs`. Periods in frames still count. */
  updateWithRealTime(gameMs: number, realMs: number): List<Transition> {
    const result = wasm.heed_js_budget_update_with_real_time(
      this.beginCall(),
      marshalMs(gameMs, "gameMs"),
      marshalMs(realMs, "realMs"),
    );
    if (result !== C.OK) throw new HeedError(result, { gameMs, realMs });
    return this.loadLists();
  }

  /** For a camera cut or a loaded save: the next update ignores dwell and pacing. Caps still hold. */
  snap(): void {
    check(wasm.heed_budget_snap(this.beginCall()));
  }

  /** The changes of tier to apply, in order, before this frame's ticks. */
  get transitions(): List<Transition> {
    const budget = this.beginCall();
    const list = allocateScratch(sizeOf.transitions);
    wasm.heed_budget_get_transitions(list, budget);
    return this.#transitions.load(list, at.transitions);
  }

  /** The members to run in this frame. */
  getTicks(channel: number): List<MemberTick> {
    const budget = this.beginCall();
    if (requireUint32(channel, "channel") >= this.#ticks.length) {
      throw new HeedError(C.ERROR_NO_SUCH_CHANNEL, { channel });
    }
    const list = allocateScratch(sizeOf.memberTicks);
    wasm.heed_budget_get_ticks(list, budget, channel);
    return this.#ticks[channel].load(list, at.memberTicks);
  }

  /** Says what this frame's ticks of one channel took, so that its time cap holds. */
  report(channel: number, workMs: number): void {
    const result = wasm.heed_js_budget_report(
      this.beginCall(),
      requireUint32(channel, "channel"),
      marshalMs(workMs, "workMs"),
    );
    if (result !== C.OK) throw new HeedError(result, { channel, workMs });
  }

  /** The same for the ticks of one tier, which teaches their cost directly. */
  reportTier(channel: number, tier: number, workMs: number): void {
    const budget = this.beginCall();
    const result = wasm.heed_js_budget_report_tier(
      budget,
      requireUint32(channel, "channel"),
      requireUint32(tier, "tier"),
      marshalMs(workMs, "workMs"),
    );
    if (result !== C.OK) throw new HeedError(result, { channel, tier, workMs });
  }

  /** The tier that a member was last reported to have. */
  getTier(channel: number, id: Id): number {
    return getU8(this.#read("heed_budget_get_tiers", channel, id));
  }

  /** The same for many members. */
  getTiers(channel: number, ids: ArrayLike<Id>, out: Uint8Array = new Uint8Array(ids.length)): Uint8Array {
    return copyBytesOut(this.#read("heed_budget_get_tiers", channel, ids), ids.length, out);
  }

  /** How far a member is from its last tick to its next, from 0 to 1. */
  getBlend(channel: number, id: Id): number {
    return getF32(this.#read("heed_budget_get_blends", channel, id));
  }

  /** The same for many members. */
  getBlends(channel: number, ids: ArrayLike<Id>, out: Float32Array = new Float32Array(ids.length)): Float32Array {
    return copyFloatsOut(this.#read("heed_budget_get_blends", channel, ids), ids.length, out);
  }

  /** Says why a member has its tier in one channel, and when it next ticks. */
  explain(channel: number, id: Id): TierExplanation {
    const budget = this.beginCall();
    const explanation = allocateSizedScratch(sizeOf.tierExplanation);
    const result = wasm.heed_budget_explain(
      budget,
      requireUint32(channel, "channel"),
      this.#ids.marshal(id),
      explanation,
    );
    if (result !== C.OK) throw new HeedError(result, { channel, id });
    return getTierExplanation(explanation, this.#viewIds);
  }

  /** Describes the budget. */
  getStats(): BudgetStats {
    const budget = this.beginCall();
    const stats = allocateSizedScratch(sizeOf.budgetStats);
    check(wasm.heed_budget_read_stats(budget, stats));
    return {
      bytes: getU64(stats + at.budgetStats.bytes),
      ...getFields(stats, at.budgetStats, ["memberCount", "channelCount"]),
    };
  }

  /** Describes one channel. */
  getChannelStats(channel: number): ChannelStats {
    const tierCount = getU32(this.#marshalChannel(channel) + at.channelDef.tierCount);
    const stats = allocateSizedScratch(sizeOf.channelStats);
    check(wasm.heed_budget_read_channel_stats(this.getAddress(), channel, stats));
    return {
      memberCounts: Array.from({ length: tierCount }, (_, i) => getU32(stats + at.channelStats.memberCounts + i * 4)),
      ...getFields(stats, at.channelStats, ["transitionCount", "pendingCount", "overPaceCount"]),
      ...getTickStats(stats, at.channelStats),
    };
  }

  /** An update may move the arrays, so every list that the caller holds is pointed at them again. */
  /** @internal Points every list at the results of the update that has just run. */
  loadLists(): List<Transition> {
    for (let channel = 0; channel < this.#ticks.length; channel++) {
      this.getTicks(channel);
    }
    return this.transitions;
  }

  #addTickLists(): void {
    const { channelCount } = this.getStats();
    while (this.#ticks.length < channelCount) {
      this.#ticks.push(new FilteredRecords(this, () => new MemberTick(this.#ids, at.memberTick), sizeOf.memberTick));
    }
  }

  #marshalChannel(channel: number): number {
    const budget = this.beginCall();
    const def = allocateSizedScratch(sizeOf.channelDef);
    const result = wasm.heed_budget_get_channel(budget, requireUint32(channel, "channel"), def);
    if (result !== C.OK) throw new HeedError(result, { channel });
    return def;
  }

  /** Returns the address of a value for each member. */
  #read(getter: "heed_budget_get_tiers" | "heed_budget_get_blends", channel: number, ids: Ids): number {
    const budget = this.beginCall();
    const values = allocateScratch(countIds(ids) * 4);
    const result = wasm[getter](
      budget,
      requireUint32(channel, "channel"),
      this.#ids.marshal(ids),
      countIds(ids),
      values,
    );
    if (result !== C.OK) throw new HeedError(result, { channel, ids }, this.#findInvalidId(result, ids));
    return values;
  }

  #findInvalidId(result: number, ids: Ids): InvalidElement | undefined {
    if (result === C.ERROR_NOT_A_MEMBER) {
      return findElement("ids", ids, (id) => !this.has(id));
    }
    if (result === C.ERROR_ALREADY_A_MEMBER) {
      return findElement("ids", ids, (id) => this.has(id));
    }
    return this.#world.findStaleId(result, ids) ?? findDuplicateId(result, "ids", ids);
  }

  /** A cycle is due to a follower that is `leader`, or that `leader` follows directly or indirectly. */
  #findInvalidFollower(result: number, ids: Ids, leader: Id | null): InvalidElement | undefined {
    if (result !== C.ERROR_LEADER_CYCLE) {
      return this.#findInvalidId(result, ids);
    }
    const leaders = new Set<Id>();
    for (let id = leader ?? 0; id !== 0; id = this.getLeader(id).leader) {
      leaders.add(id);
    }
    return findElement("ids", ids, (id) => leaders.has(id));
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_budget_destroy(address);
  }
}
