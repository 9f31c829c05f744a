// Every call to heed that a frame takes.
import { Budget, isVisible } from "heed";
import { SceneCuller, type InstanceSet } from "heed/three";
import { Group, type Camera, type InstancedMesh, type Vector2 } from "three";
import { setWalkerColours, WALKER_LEVELS } from "./crowd-mesh.ts";
import type { Crowd } from "./crowd.ts";
import { FlickerMeter } from "./flicker-meter.ts";
import { makeBands, makeChannel, type Settings } from "./policy.ts";
import { REMOTE } from "./tiers.ts";
import { LIGHT_DIRECTION, type TownMeshes } from "./town-meshes.ts";
import type { Counts, Strategy } from "./strategy.ts";

export class WithHeed implements Strategy {
  readonly root = new Group();
  readonly #culler = new SceneCuller();
  readonly #budget = new Budget(this.#culler.world);
  readonly #flickers = new FlickerMeter();
  readonly #crowd: Crowd;
  readonly #states: Uint8Array;
  readonly #walkerSet: InstanceSet;
  readonly #houseSet: InstanceSet;
  readonly #sets: InstanceSet[];
  readonly #channel: number;
  #hasOcclusion = true;

  constructor({ walls, props }: TownMeshes, crowd: Crowd, crowdMesh: InstancedMesh, settings: Settings) {
    const culler = this.#culler;
    culler.lightDirection = LIGHT_DIRECTION;
    culler.addOccluder(walls);
    this.#houseSet = culler.addInstances(walls);
    this.#walkerSet = culler.addInstances(crowdMesh, {
      levels: WALKER_LEVELS,
      shadowLevels: WALKER_LEVELS.slice(-1),
      isStatic: false,
    });
    this.#sets = [this.#houseSet, this.#walkerSet, ...props.map((prop) => culler.addInstances(prop))];
    this.root.add(...this.#sets);
    this.#channel = this.#budget.addChannel(makeChannel(settings));
    this.#budget.add(this.#walkerSet.ids);
    // A member starts in the last tier, with no transition to say so.
    for (const walker of crowd.walkers) walker.tier = REMOTE;
    this.#crowd = crowd;
    this.#states = new Uint8Array(crowd.walkers.length);
    this.configure(settings);
  }

  configure(settings: Settings): void {
    this.#hasOcclusion = settings.occlusion;
    this.#culler.world.setBands(makeBands(settings));
    this.#budget.setChannel(this.#channel, makeChannel(settings));
    // Hidden things can cast shadows into view. From above those would lie ownerless, so only what is drawn casts.
    for (const { levels, shadowLevels } of this.#sets) {
      for (const { mesh } of levels) mesh.castShadow = settings.freeze;
      for (const { mesh } of shadowLevels) mesh.castShadow = !settings.freeze;
    }
  }

  cut(): void {
    this.#budget.snap();
  }

  plan(frameMs: number, camera: Camera, resolution: Vector2): void {
    const { walkers } = this.#crowd;
    this.#culler.view.resolution = this.#hasOcclusion ? resolution : undefined;
    this.#culler.update(camera);
    this.#flickers.advance(frameMs);
    this.#budget.update(frameMs).forEach(({ userData, previousTier, tier }) => {
      walkers[userData].tier = tier;
      this.#flickers.record(userData, previousTier, tier);
    });
    // The culler has copied from the source before tiers are known, so colours go straight to what it draws.
    for (const { mesh, instances } of this.#walkerSet.levels) {
      setWalkerColours(mesh, (index) => walkers[instances[index]].tier);
    }
  }

  think(): void {
    const start = performance.now();
    this.#budget.getTicks(this.#channel).forEach(({ userData, elapsedMs }) => {
      this.#crowd.think(userData, elapsedMs / 1000);
    });
    this.#budget.report(this.#channel, performance.now() - start);
  }

  getVisibility(): (walker: number) => boolean {
    this.#culler.world.getStates(this.#walkerSet.ids, this.#culler.viewId, this.#states);
    return (walker) => isVisible(this.#states[walker]);
  }

  get drawnHouses(): Uint32Array {
    const [{ instances, count }] = this.#houseSet.levels;
    return instances.subarray(0, count);
  }

  getCounts(): Counts {
    const { tickCount, deferredCount, overCapCount, memberCounts } = this.#budget.getChannelStats(this.#channel);
    return {
      walkersDrawn: this.#walkerSet.levels.reduce((sum, { count }) => sum + count, 0),
      housesDrawn: this.drawnHouses.length,
      ticks: tickCount,
      deferred: deferredCount,
      overCap: overCapCount,
      flickers: this.#flickers.perSecond,
      byTier: memberCounts,
    };
  }

  dispose(): void {
    this.#budget.dispose();
    this.#culler.dispose();
  }
}
