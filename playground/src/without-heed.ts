// The same game in plain three.js: one InstancedMesh for each kind of thing, and everyone thinks in every frame.
import { Group, type InstancedMesh } from "three";
import { setWalkerColours } from "./crowd-mesh.ts";
import type { Crowd } from "./crowd.ts";
import { CLOSE, TIERS } from "./tiers.ts";
import type { TownMeshes } from "./town-meshes.ts";
import { houses } from "./town.ts";
import type { Counts, Strategy } from "./strategy.ts";

export class WithoutHeed implements Strategy {
  readonly root = new Group();
  readonly drawnHouses = [...houses.keys()];
  readonly #crowd: Crowd;
  #tickCount = 0;

  constructor({ walls, props }: TownMeshes, crowd: Crowd, crowdMesh: InstancedMesh) {
    this.#crowd = crowd;
    this.root.add(walls, ...props, crowdMesh);
    for (const walker of crowd.walkers) walker.tier = CLOSE;
    setWalkerColours(crowdMesh, () => CLOSE);
  }

  configure(): void {}

  cut(): void {}

  plan(): void {}

  think(frameMs: number): void {
    for (this.#tickCount = 0; this.#tickCount < this.#crowd.walkers.length; this.#tickCount++) {
      this.#crowd.think(this.#tickCount, frameMs / 1000);
    }
  }

  getVisibility(): () => boolean {
    return () => true;
  }

  getCounts(): Counts {
    const { length } = this.#crowd.walkers;
    return {
      walkersDrawn: length,
      housesDrawn: houses.length,
      ticks: this.#tickCount,
      deferred: 0,
      overCap: 0,
      flickers: 0,
      byTier: TIERS.map((_, tier) => (tier === CLOSE ? length : 0)),
    };
  }

  dispose(): void {
    this.root.clear();
  }
}
