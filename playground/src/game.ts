// The town, its crowd and the player, which are the same with heed and without.
import { frustumCorners, type Vec3 } from "heed";
import { CameraView } from "heed/three";
import { Group, PerspectiveCamera, Vector2, type InstancedMesh } from "three";
import { createCrowdMesh, updateWalkerMatrices } from "./crowd-mesh.ts";
import { Crowd } from "./crowd.ts";
import { Player, type PlayerInput } from "./player.ts";
import type { Settings } from "./policy.ts";
import { createTownMeshes } from "./town-meshes.ts";
import type { Strategy } from "./strategy.ts";
import { WithHeed } from "./with-heed.ts";
import { WithoutHeed } from "./without-heed.ts";

export class Game {
  readonly root = new Group();
  readonly player = new Player();
  /** The size of the drawing buffer, which occlusion must match. */
  readonly resolution = new Vector2(1, 1);
  /** What culling looks through. While the view is frozen, only a teleport moves it. */
  readonly eye = new PerspectiveCamera().copy(this.player.camera);
  readonly #eyeView = new CameraView();
  readonly #town = createTownMeshes();
  #settings: Settings;
  #crowd: Crowd;
  #crowdMesh: InstancedMesh;
  #strategy: Strategy;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#crowd = new Crowd(settings.walkerCount);
    this.#crowdMesh = createCrowdMesh(this.#crowd.walkers);
    this.#strategy = this.#createStrategy();
    this.root.add(this.#town.ground, this.#strategy.root);
  }

  get crowd(): Crowd {
    return this.#crowd;
  }

  get strategy(): Strategy {
    return this.#strategy;
  }

  get settings(): Settings {
    return this.#settings;
  }

  set settings(settings: Settings) {
    const { heed, walkerCount } = this.#settings;
    this.#settings = settings;
    if (settings.heed === heed && settings.walkerCount === walkerCount) {
      this.#strategy.configure(settings);
      return;
    }
    this.root.remove(this.#strategy.root);
    this.#strategy.dispose();
    this.#crowdMesh.dispose();
    if (settings.walkerCount !== walkerCount) this.#crowd = new Crowd(settings.walkerCount);
    this.#crowdMesh = createCrowdMesh(this.#crowd.walkers);
    this.#strategy = this.#createStrategy();
    this.root.add(this.#strategy.root);
  }

  getFrustumCorners(): Vec3[] {
    const { camera } = this.#eyeView.follow(this.eye);
    return camera ? frustumCorners(camera) : [];
  }

  teleport(): void {
    this.player.teleport();
    this.eye.copy(this.player.camera);
    this.#strategy.cut();
  }

  move(frameMs: number, input: PlayerInput): void {
    this.player.update(frameMs / 1000, input, this.#settings);
    if (!this.#settings.freeze) this.eye.copy(this.player.camera);
    this.#crowd.move(frameMs / 1000);
    updateWalkerMatrices(this.#crowdMesh, this.#crowd.walkers);
  }

  #createStrategy(): Strategy {
    return this.#settings.heed
      ? new WithHeed(this.#town, this.#crowd, this.#crowdMesh, this.#settings)
      : new WithoutHeed(this.#town, this.#crowd, this.#crowdMesh);
  }
}
