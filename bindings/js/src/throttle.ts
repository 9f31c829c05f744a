import { setBands, type Bands } from "./bands.js";
import { Budget, presets, type BudgetOptions } from "./budget.js";
import { HeedError } from "./error.js";
import type { Floats } from "./float-buffer.js";
import type { Id } from "./ids.js";
import type { List } from "./records.js";
import { Resource } from "./resource.js";
import type { MemberTick, Transition } from "./ticks.js";
import { marshalView, type View } from "./view.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { countItems, marshalFloats, SPHERE_FLOATS } from "./wasm/arrays.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { setU32 } from "./wasm/memory.js";
import { getOptionValue, requireUint32 } from "./wasm/numbers.js";
import { allocateScratch, marshalMs } from "./wasm/scratch.js";
import { World } from "./world.js";

/** How to make a throttle. */
export interface ThrottleOptions {
  /** The default distances are 20, 60 and 120, with a hysteresis of 2, 4 and 8, which suit units of metres. */
  bands?: Bands | undefined;
  /** The default is "game", adjusted so that nothing in view is frozen. */
  preset?: BudgetOptions["preset"];
  /** Agents to reserve memory for. */
  capacity?: number;
}

/**
 * Says which agents in the game's own array should run their AI, animation, IK and effects in this frame. The
 * `userData` of each tick and transition is the agent's index.
 */
export class Throttle extends Resource {
  /** For further objects, views and occluders. Updating it, its rows and the agents' objects are the throttle's. */
  readonly world: World;
  /** For channels, floors, reports and explanations. Only the throttle may update it. */
  readonly budget: Budget;
  /** The view that `update` sets. */
  readonly viewId: Id;

  constructor({ bands, preset = "game", capacity = 0 }: ThrottleOptions = {}) {
    const editDef = (def: number): void => {
      setU32(def + at.throttleDef.capacity, requireUint32(capacity, "capacity"));
      setU32(def + at.throttleDef.preset, getOptionValue(presets, preset, "preset"));
      if (bands) setBands(def + at.throttleDef.bands, bands);
    };
    super(create("throttle", sizeOf.throttleDef, editDef, { bands, capacity }));
    const throttle = this.getAddress();
    this.world = new World(undefined, this, wasm.heed_throttle_get_world(throttle));
    this.budget = new Budget(this.world, undefined, this, wasm.heed_throttle_get_budget(throttle));
    const viewId = allocateScratch(sizeOf.viewId);
    wasm.heed_throttle_get_view_id(viewId, throttle);
    this.viewId = this.world.viewIds.get(viewId);
  }

  /**
   * Reads a sphere for each agent, and returns the transitions. `frameMs` is the time since the last call, and a null
   * `view` keeps the last one. If `count` has grown, the added indices are new agents, and if it has shrunk, those past
   * it are removed. A sphere that is not finite is visible in band 0.
   */
  update(view: View | null, spheres: Floats, frameMs: number, count?: number): List<Transition> {
    const throttle = this.beginCall();
    const agentCount = countItems(spheres, SPHERE_FLOATS, count);
    const sphereAddress = marshalFloats(spheres, agentCount * SPHERE_FLOATS);
    const viewAddress = view ? marshalView(view) : 0;
    const frame = marshalMs(frameMs, "frameMs");
    const result = wasm.heed_js_throttle_update(throttle, viewAddress, sphereAddress, agentCount, frame);
    if (result !== C.OK) throw new HeedError(result, { view, frameMs, count: agentCount });
    this.world.loadLists();
    return this.budget.loadLists();
  }

  /** The agents to run in this frame. `channel` is a `GameChannel` by default. */
  getTicks(channel: number): List<MemberTick> {
    return this.budget.getTicks(channel);
  }

  /**
   * Call it when the game moves its last agent to `index` and shortens its array, even while it reads ticks. `count` is
   * the length before. The moved agent keeps its id, tiers and elapsed times.
   */
  eraseSwapBack(index: number, count: number): void {
    const throttle = this.beginCall();
    const result = wasm.heed_throttle_erase_swap_back(
      throttle,
      requireUint32(index, "index"),
      requireUint32(count, "count"),
    );
    if (result !== C.OK) throw new HeedError(result, { index, count });
  }

  /** The agent's object in `world`. It is 0 if the last update had no such index. */
  getObjectId(index: number): Id {
    const throttle = this.beginCall();
    const id = allocateScratch(sizeOf.objectId);
    wasm.heed_throttle_get_object_id(id, throttle, requireUint32(index, "index"));
    return this.world.objectIds.get(id);
  }

  /** How many spheres in the last update were not finite. */
  get invalidCount(): number {
    return wasm.heed_throttle_get_invalid_count(this.getAddress());
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_throttle_destroy(address);
  }
}
