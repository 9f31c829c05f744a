import type { AnimationAction, AnimationMixer } from "three";
import { capturePose, findOverrides, preserveOverrides, reapplyPose, type Property } from "./mixer-pose.js";
import { wrap } from "./render-hooks.js";

type Update = (seconds: number) => AnimationMixer;
type Activate = (action: AnimationAction) => void;
type MixerEvent = Parameters<AnimationMixer["dispatchEvent"]>[0];

/** Called after each run of a mixer, with the sum of the `seconds` passed to `update` since the run before. */
export type MixerCallback = (seconds: number) => void;

/** The settings that decide how far an action advances in a run. */
type Playback = Pick<AnimationAction, "time" | "timeScale" | "paused" | "enabled">;
const PLAYBACK_KEYS = ["time", "timeScale", "paused", "enabled"] as const;

/** Stands in for a `timeScale` of 0 while earlier time is played. A power of two scales exactly. */
const TINY_TIME_SCALE = 2 ** -64;

function getPlayback({ time, timeScale, paused, enabled }: Playback): Playback {
  return { time, timeScale, paused, enabled };
}

function isSamePlayback(a: Playback, b: Playback): boolean {
  return a.time === b.time && a.timeScale === b.timeScale && a.paused === b.paused && a.enabled === b.enabled;
}

/** An AnimationMixer whose `update` can be deferred without losing or gaining time. */
export class PacedMixer {
  /** Holds for one call, so a mixer runs freely while nothing renders. */
  skipsNext = false;
  /** Whether the last frame showed the rig. */
  wasSeen = false;
  /** The time spent in runs. The owner resets it. */
  workMs = 0;
  readonly #mixer: AnimationMixer;
  readonly #update: Update;
  readonly #onRun: MixerCallback | undefined;
  readonly #unwraps: (() => void)[];
  /** The settings of the actions that were active when the pending time began. */
  readonly #playbacks = new Map<AnimationAction, Playback>();
  readonly #deferredEvents: MixerEvent[] = [];
  /** What the game wrote to before the last search. Out of view, only the first skip after a run searches. */
  #overrides: Property[] = [];
  #pendingSeconds = 0;
  /** The same, with each call's seconds multiplied by the `timeScale` that it had. */
  #pendingMixerTime = 0;

  /** `beforeUpdate` comes first in each call of `update`, and may set `skipsNext`. */
  constructor(mixer: AnimationMixer, onRun: MixerCallback | undefined, beforeUpdate: (seconds: number) => void) {
    this.#mixer = mixer;
    this.#update = mixer.update.bind(mixer);
    this.#onRun = onRun;
    this.#unwraps = [
      wrap(mixer, "update", (_: Update, seconds: number) => {
        beforeUpdate(seconds);
        this.#advance(seconds);
        return mixer;
      }),
      // A jump must show at once, and the time saved before it no longer counts.
      wrap(mixer, "setTime", (setTime: Update, seconds: number) => {
        beforeUpdate(0);
        this.skipsNext = false;
        this.#clearPending();
        return setTime(seconds);
      }),
      // `action.play` calls this. An action that starts now must not be charged the time that accumulated before.
      wrap(mixer, "_activateAction" as keyof AnimationMixer, (activate: Activate, action: AnimationAction) => {
        const isStarting = !action.isScheduled() || action.time === 0;
        activate(action);
        if (isStarting && this.#pendingMixerTime !== 0 && action.isRunning()) {
          this.#playbacks.delete(action);
          action.startAt(mixer.time + this.#pendingMixerTime);
        }
      }),
    ];
  }

  get hasPendingTime(): boolean {
    return this.#pendingSeconds !== 0 || this.#pendingMixerTime !== 0;
  }

  /** Runs in the middle of a render. Listeners may change the scene, so their events wait for the next `update`. */
  catchUp(): void {
    const unwrap = wrap(this.#mixer, "dispatchEvent", (_: (event: MixerEvent) => void, event: MixerEvent) => {
      this.#deferredEvents.push(event);
    });
    try {
      preserveOverrides(this.#mixer, this.#overrides, () => this.#flush());
    } finally {
      unwrap();
    }
  }

  /** The mixer catches up, and runs at every call again. */
  release(): void {
    this.#unwraps.forEach((unwrap) => unwrap());
    this.#dispatchDeferredEvents();
    if (this.hasPendingTime) this.#flush();
  }

  #advance(seconds: number): void {
    const mixer = this.#mixer;
    const { skipsNext } = this;
    this.skipsNext = false;
    this.#dispatchDeferredEvents();
    if (!this.#absorbPlaybackChanges()) this.#flush();
    const isFirstSkip = skipsNext && !this.hasPendingTime;
    if (isFirstSkip) this.#recordPlaybacks();
    if (isFirstSkip || (skipsNext && this.wasSeen)) this.#overrides = findOverrides(mixer);
    this.#pendingSeconds += seconds;
    this.#pendingMixerTime += seconds * mixer.timeScale;
    if (!skipsNext) {
      this.#run();
    } else if (seconds * mixer.timeScale !== 0) {
      reapplyPose(mixer, this.#overrides);
    }
  }

  #recordPlaybacks(): void {
    const { _actions, _nActiveActions } = this.#mixer as unknown as {
      _actions: AnimationAction[];
      _nActiveActions: number;
    };
    for (let i = 0; i < _nActiveActions; i++) {
      this.#playbacks.set(_actions[i], getPlayback(_actions[i]));
    }
  }

  /**
   * A game may match an action's `timeScale` to a speed in every frame. Shifting the action's time makes up for that
   * without a run. Returns false if there are other changes.
   */
  #absorbPlaybackChanges(): boolean {
    for (const [action, recorded] of this.#playbacks) {
      const wasRunning = recorded.enabled && !recorded.paused;
      if (
        action.timeScale !== recorded.timeScale &&
        action.time === recorded.time &&
        wasRunning &&
        action.isRunning()
      ) {
        recorded.time = action.time += this.#pendingMixerTime * (recorded.timeScale - action.timeScale);
        recorded.timeScale = action.timeScale;
      }
      if (!isSamePlayback(action, recorded)) return false;
    }
    return true;
  }

  /** Plays the pending time under the settings that it passed under, and then applies the game's changes to them. */
  #flush(): void {
    const changes = new Map<AnimationAction, Partial<Playback>>();
    for (const [action, recorded] of this.#playbacks) {
      // After a jump in time, nothing that the run does to the action counts, such as pausing it at the clip's end.
      const keys = PLAYBACK_KEYS.filter((key) => action[key] !== recorded[key] || action.time !== recorded.time);
      changes.set(action, Object.fromEntries(keys.map((key) => [key, action[key]])));
      Object.assign(action, recorded);
    }
    this.#run(() => changes.forEach((change, action) => Object.assign(action, change)));
  }

  #run(afterUpdate?: () => void): void {
    const mixer = this.#mixer;
    const [seconds, mixerTime] = [this.#pendingSeconds, this.#pendingMixerTime];
    const start = performance.now();
    this.#clearPending();
    if (mixer.timeScale === 0 && mixerTime !== 0) mixer.timeScale = TINY_TIME_SCALE;
    this.#update(mixerTime === seconds * mixer.timeScale ? seconds : mixerTime / mixer.timeScale);
    if (mixer.timeScale === TINY_TIME_SCALE) mixer.timeScale = 0;
    afterUpdate?.();
    if (this.#onRun) {
      this.#onRun(seconds);
      capturePose(mixer);
    }
    this.workMs += performance.now() - start;
  }

  #clearPending(): void {
    this.#pendingSeconds = this.#pendingMixerTime = 0;
    if (this.#playbacks.size > 0) this.#playbacks.clear();
  }

  #dispatchDeferredEvents(): void {
    for (let event = this.#deferredEvents.shift(); event; event = this.#deferredEvents.shift()) {
      this.#mixer.dispatchEvent(event);
    }
  }
}
