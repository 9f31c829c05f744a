import type { Id, IdCodec } from "./ids.js";
import { Entry } from "./records.js";
import { at } from "./wasm/abi.js";
import { getU32, getU64, getU8 } from "./wasm/memory.js";
import { getMs } from "./wasm/numbers.js";

type Offsets = Record<"id" | "userData" | "removed", number>;

/** An entry about one task or object. */
export class IdEntry extends Entry {
  readonly #ids: IdCodec;
  readonly #offsets: Offsets;

  /** @internal */
  constructor(ids: IdCodec, offsets: Offsets) {
    super();
    this.#ids = ids;
    this.#offsets = offsets;
  }

  /** The task or the object. */
  get id(): Id {
    return this.#ids.get(this.address + this.#offsets.id);
  }

  /** The same as `slotOf(id)`. */
  get slot(): number {
    return getU32(this.address + this.#offsets.id + at.objectId.slot);
  }

  /** As of the update. */
  get userData(): number {
    return getU64(this.address + this.#offsets.userData);
  }

  /** Whether it has been removed since. Skip such a tick or transition. */
  get isRemoved(): boolean {
    return getU8(this.address + this.#offsets.removed) !== 0;
  }
}

/** Work to run in this frame. */
export class Tick extends IdEntry {
  readonly #elapsedOffset: number;
  readonly #firstOffset: number;

  /** @internal */
  constructor(ids: IdCodec, offsets: typeof at.tick | typeof at.memberTick) {
    super(ids, offsets);
    this.#elapsedOffset = offsets.elapsedNs;
    this.#firstOffset = offsets.isFirst;
  }

  /** Since it last ran or was added, less time spent off beyond `maxOffMs`. */
  get elapsedMs(): number {
    return getMs(this.address + this.#elapsedOffset);
  }

  /** True in its first tick, and in its first after being off. */
  get isFirst(): boolean {
    return getU8(this.address + this.#firstOffset) !== 0;
  }
}

/** A tick of a budget's member. */
export class MemberTick extends Tick {
  /** The tier that it was last reported to have. */
  get tier(): number {
    return getU8(this.address + at.memberTick.tier);
  }
}

/** A member's change of tier in one channel. */
export class Transition extends IdEntry {
  /** The channel's number. */
  get channel(): number {
    return getU8(this.address + at.transition.channel);
  }

  /** The tier that it leaves. */
  get previousTier(): number {
    return getU8(this.address + at.transition.previousTier);
  }

  /** The tier that it enters. */
  get tier(): number {
    return getU8(this.address + at.transition.tier);
  }
}
