import { Vector3, type AnimationMixer, type Box3, type Camera, type Frustum, type Object3D } from "three";
import { Budget, slotOf, World, type Channel, type Id, type View } from "../../index.js";
import type { Occlusion } from "./occlusion.js";
import { PacedMixer, type MixerCallback } from "./paced-mixer.js";
import { RigBounds } from "./rig-bounds.js";

const BANDS = { distances: [20, 60] };
/** Nothing is ever off, so that a clip's events and root motion still come about out of view. */
const CHANNEL: Channel = {
  name: "animation",
  tiers: [{ everyFrames: 1 }, { everyFrames: 2 }, { everyFrames: 4 }, { everyFrames: 16 }],
  visibleTiers: [0, 1, 2],
  hiddenTiers: [3, 3, 3],
};
const MAX_VIEWS = 255;
/** Each pass tests the rigs itself, so the world learns of visibility through a layer that only this view has. */
const [ALL_RIGS, SEEN_RIGS] = [1, 2];
const VISIBILITY_VIEW: View = { planes: [0, 1, 0, -1e37], layers: SEEN_RIGS, counts: "visibility" };

interface Member {
  readonly id: Id;
  readonly root: Object3D;
  readonly mixer: PacedMixer;
  readonly bounds: RigBounds;
  /** As of the last pass that tested it. A rig without a box runs in every frame. */
  box: Box3 | undefined;
  /** By any pass since the last schedule. */
  isSeen: boolean;
}

function getOccludeeBox({ bounds, box }: Member): Box3 | undefined {
  return bounds.showsThroughWalls() ? undefined : box;
}

/** Paces AnimationMixers by what the last frame's cameras and lights saw of their roots. */
export class Mixers {
  readonly #world = new World({ bands: BANDS });
  readonly budget = new Budget(this.#world);
  readonly #members = new Map<AnimationMixer, Member>();
  readonly #bySlot = new Map<number, Member>();
  readonly #viewIds: Id[] = [];
  /** One for each eye since the last schedule. */
  readonly #distanceViews: View[] = [];
  #hasRendered = false;

  constructor() {
    this.budget.addChannel(CHANNEL);
    this.#world.addView(VISIBILITY_VIEW);
  }

  add(mixer: AnimationMixer, onRun: MixerCallback | undefined): void {
    const root = mixer.getRoot() as Object3D;
    if (this.#members.has(mixer)) {
      throw new Error("heed: this mixer has already been added");
    }
    if (!(root as Partial<Object3D>).isObject3D) {
      throw new TypeError("heed: a mixer's root must be an Object3D");
    }
    const bounds = new RigBounds(root);
    const id = this.#world.add({ center: new Vector3(), radius: 0 }, { layers: ALL_RIGS });
    const paced = new PacedMixer(mixer, onRun, (seconds) => this.#scheduleFrame(seconds));
    const member: Member = { id, root, mixer: paced, bounds, box: undefined, isSeen: false };
    this.budget.add(id);
    this.#members.set(mixer, member);
    this.#bySlot.set(slotOf(id), member);
  }

  remove(mixer: AnimationMixer): void {
    const member = this.#members.get(mixer);
    if (!member) {
      throw new Error("heed: this mixer has not been added");
    }
    this.#members.delete(mixer);
    this.#bySlot.delete(slotOf(member.id));
    this.#world.remove(member.id);
    member.mixer.release();
  }

  /** Distances run from the eyes of cameras, and not from lights. */
  recordEye(eye: Camera): void {
    const reference = new Vector3().setFromMatrixPosition(eye.matrixWorld);
    if (this.#distanceViews.length < MAX_VIEWS && Number.isFinite(reference.lengthSq())) {
      this.#distanceViews.push({ reference, counts: "distance" });
    }
  }

  /** Marks the rigs that one eye sees. Those that have just come into view catch up, and their roots are returned. */
  recordVisibility(frustum: Frustum, occlusion: Occlusion | undefined): Object3D[] {
    this.#hasRendered = true;
    const inFrustum: Member[] = [];
    for (const member of this.#members.values()) {
      if (!member.isSeen) {
        member.box = member.bounds.update(!member.mixer.hasPendingTime);
        if (!member.box || frustum.intersectsBox(member.box)) inFrustum.push(member);
      }
    }
    const posedRoots: Object3D[] = [];
    for (const member of occlusion?.filter(inFrustum, getOccludeeBox) ?? inFrustum) {
      member.isSeen = true;
      if (!member.mixer.wasSeen && member.mixer.hasPendingTime) {
        member.mixer.catchUp();
        posedRoots.push(member.root);
      }
    }
    return posedRoots;
  }

  dispose(): void {
    for (const mixer of this.#members.keys()) {
      this.remove(mixer);
    }
    this.budget.dispose();
    this.#world.dispose();
  }

  /** Works only at the first `mixer.update` after a render, which is how heed knows that a frame has begun. */
  #scheduleFrame(seconds: number): void {
    if (!this.#hasRendered) {
      return;
    }
    this.#hasRendered = false;
    const world = this.#world;
    for (const id of this.#viewIds.splice(this.#distanceViews.length)) {
      world.removeView(id);
    }
    this.#distanceViews.splice(0).forEach((view, i) => world.setView((this.#viewIds[i] ??= world.addView(view)), view));
    let workMs = 0;
    for (const member of this.#members.values()) {
      const { id, box, mixer, isSeen } = member;
      if (box) world.move(id, box);
      if (isSeen !== mixer.wasSeen) world.setLayers(id, isSeen ? ALL_RIGS | SEEN_RIGS : ALL_RIGS);
      mixer.wasSeen = isSeen;
      member.isSeen = false;
      mixer.skipsNext = box !== undefined;
      workMs += mixer.workMs;
      mixer.workMs = 0;
    }
    world.update();
    this.budget.report(0, workMs);
    this.budget.update(Number.isFinite(seconds) ? 1000 * Math.abs(seconds) : 0);
    for (const tick of this.budget.getTicks(0)) {
      const member = this.#bySlot.get(tick.slot);
      if (member) member.mixer.skipsNext = false;
    }
  }
}
