// A whole frame of three.js's WebGLRenderer, from moving the objects to the draw calls, which only count.
import assert from "node:assert/strict";
import { attach, SceneCuller, type Attachment } from "heed/three";
import { BoxGeometry, Group, Mesh, MeshStandardMaterial, PointLight, Scene, type PerspectiveCamera } from "three";
import { makeCamera, makeField, type Field } from "./field.ts";
import { makeStubRenderer } from "./stub-renderer.ts";
import { runBenchmark, type Figures } from "./harness.ts";

const GEOMETRY_COUNT = 50;
const MATERIAL_COUNT = 20;
const GROUP_SIZE = 20;
const LIGHT_RANGE = 30;

export interface FrameOptions {
  count: number;
  /** One mesh in this many moves in every frame. */
  moverEvery: number;
  /** Adds a point light that casts shadows, for which three.js traverses the scene six more times. */
  hasShadows?: boolean;
  /** Tells `attach` what rests: through `setStatic`, or through each mesh's `Object3D.static`. */
  staticBy?: "setStatic" | "flag";
  /** Makes every mesh a child of the scene. */
  isFlat?: boolean;
  /** Also times the scene with every mesh in a `SceneCuller`, as the figure `js.scene_culler.*`. */
  hasSceneCuller?: boolean;
  /** Removes one mesh and adds another in every frame. */
  hasSpawns?: boolean;
}

/** The field as meshes, two groups deep. A group's members are scattered, so no group can be culled as a whole. */
class Game {
  readonly scene = new Scene();
  readonly meshes: Mesh[] = [];
  /** The numbers of the meshes that the last frame drew. */
  readonly drawn: number[] = [];
  readonly renderer = makeStubRenderer((_camera, _scene, _geometry, _material, { id }) => {
    this.drawn.push(id - this.scene.id);
  });
  readonly movers: Mesh[];
  /** The mesh that is out of the scene, if the game spawns. */
  #spare: Mesh | undefined;
  #frame = 0;

  constructor({ count, spheres }: Field, { moverEvery, hasShadows = false, isFlat, hasSpawns }: FrameOptions) {
    const geometries = Array.from({ length: GEOMETRY_COUNT }, () => new BoxGeometry());
    const materials = Array.from({ length: MATERIAL_COUNT }, () => new MeshStandardMaterial());
    let [outer, inner] = [new Group(), new Group()];
    for (let i = 0; i < count; i++) {
      if (!isFlat && i % GROUP_SIZE ** 2 === 0) this.scene.add((outer = new Group()));
      if (i % GROUP_SIZE === 0) outer.add((inner = new Group()));
      const mesh = new Mesh(geometries[i % GEOMETRY_COUNT], materials[i % MATERIAL_COUNT]);
      mesh.position.fromArray(spheres, 4 * i);
      mesh.rotation.y = i;
      mesh.scale.setScalar((2 * spheres[4 * i + 3]) / Math.sqrt(3));
      mesh.castShadow = hasShadows;
      (isFlat ? this.scene : inner).add(mesh);
      this.meshes.push(mesh);
    }
    if (hasShadows) {
      this.renderer.shadowMap.enabled = true;
      this.scene.add(Object.assign(new PointLight(0xffffff, 1, LIGHT_RANGE), { castShadow: true }));
    }
    this.movers = this.meshes.filter((_, i) => i % moverEvery === 0);
    if (hasSpawns) this.#spare = this.meshes[0].clone();
  }

  runFrame(camera: PerspectiveCamera, beforeRender?: () => void): void {
    const step = 0.05 * Math.cos(this.#frame++ / 20);
    for (const mesh of this.movers) {
      mesh.position.x += step;
    }
    if (this.#spare) {
      const removed = this.meshes[(this.#frame * 7919) % this.meshes.length];
      removed.parent?.add(this.#spare).remove(removed);
      this.#spare = removed;
    }
    this.drawn.length = 0;
    beforeRender?.();
    this.renderer.render(this.scene, camera);
  }
}

function declareStatic(attachment: Attachment, game: Game, { staticBy }: FrameOptions): void {
  if (staticBy === "setStatic") {
    attachment.setStatic(game.scene);
    game.movers.forEach((mesh) => attachment.setStatic(mesh, false));
  } else if (staticBy === "flag") {
    game.meshes.forEach((mesh) => (mesh.static = true));
    game.movers.forEach((mesh) => (mesh.static = false));
  }
}

/** Baseline three.js's time over heed's. */
export function benchmarkFrame(title: string, options: FrameOptions): Figures {
  const { count } = options;
  const field = makeField(count);
  const camera = makeCamera(field);
  const [baseline, attached] = [0, 1].map(() => new Game(field, options));
  const culled = options.hasSceneCuller ? new Game(field, options) : undefined;
  using attachment = attach(attached.renderer, attached.scene);
  declareStatic(attachment, attached, options);
  using culler = new SceneCuller();
  culled?.meshes.forEach((mesh) => culler.add(mesh));
  const cull = (): void => culler.update(camera);

  const implementations: Record<string, () => void> = {
    three: () => baseline.runFrame(camera),
    attached: () => attached.runFrame(camera),
    ...(culled && { culler: () => culled.runFrame(camera, cull) }),
  };
  const times = runBenchmark(title, camera, implementations, () => {
    assert.ok(baseline.drawn.length > count / 20);
    assert.deepEqual(attached.drawn, baseline.drawn);
    // The culler's boxes are tighter than three.js's spheres.
    if (culled) assert.ok(culled.drawn.length > 0.8 * baseline.drawn.length);
  });
  const figures = { [title]: times.three / times.attached };
  if (culled) figures[title.replace("frame", "scene_culler")] = times.three / times.culler;
  return figures;
}
