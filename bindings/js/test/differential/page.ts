// Runs in the browser. It renders two identical scenes with and without heed, and throws at the first difference.
import { init } from "heed";
import { attach, SceneCuller } from "heed/three";
import * as THREE from "three";
import { Reflector } from "three/addons/objects/Reflector.js";
import { reflector } from "three/tsl";
import { MeshBasicNodeMaterial, WebGPURenderer } from "three/webgpu";
import { assertScenesEqual } from "./compare.ts";
import { RandomScene, type WorkCounts } from "./random-scene.ts";

export type Kind = "WebGLRenderer" | "WebGPURenderer" | "WebGPURenderer on WebGL";
export type Totals = WorkCounts & { draws: number; triangles: number };
export interface ComparisonResult {
  baseline: Totals;
  withHeed: Totals;
  /** The mean number of colours in an image. */
  colours: number;
  /** Sums of `getStats`. */
  staticCount: number;
  culledInstanceCount: number;
}

const [WIDTH, HEIGHT] = [96, 64];
const FRAMES = 6;

/** One renderer draws both scenes, so that they share its shaders. */
class RenderComparator {
  readonly renderer: THREE.WebGLRenderer | WebGPURenderer;
  readonly result: ComparisonResult = {
    baseline: { visitedCount: 0, multiplyCount: 0, draws: 0, triangles: 0 },
    withHeed: { visitedCount: 0, multiplyCount: 0, draws: 0, triangles: 0 },
    colours: 0,
    staticCount: 0,
    culledInstanceCount: 0,
  };
  readonly #reader = new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d", { willReadFrequently: true });
  #imageCount = 0;

  constructor(renderer: THREE.WebGLRenderer | WebGPURenderer) {
    this.renderer = renderer;
    renderer.setSize(WIDTH, HEIGHT);
    renderer.shadowMap.enabled = true;
    renderer.info.autoReset = false;
  }

  addMirror(copy: RandomScene): void {
    const geometry = new THREE.PlaneGeometry(40, 12);
    let mirror: THREE.Mesh;
    if (this.renderer instanceof WebGPURenderer) {
      const colorNode = reflector();
      mirror = new THREE.Mesh(geometry, Object.assign(new MeshBasicNodeMaterial(), { colorNode })).add(
        colorNode.target,
      );
    } else {
      mirror = new Reflector(geometry, { textureWidth: 64, textureHeight: 64, multisample: 0 });
    }
    mirror.position.set(10, 2, -25);
    mirror.rotation.y = -0.5;
    copy.rig.add(mirror);
  }

  compare(baseline: RandomScene, withHeed: RandomScene, camera: "camera" | "minimap" | "headset", label: string): void {
    const expected = this.#draw(baseline, baseline[camera], this.result.baseline);
    const actual = this.#draw(withHeed, withHeed[camera], this.result.withHeed);
    const wrongCount = expected.filter((pixel, i) => pixel !== actual[i]).length;
    if (wrongCount > 0) throw new Error(`${label}, ${camera}: ${String(wrongCount)} pixels differ`);
    this.result.colours += (new Set(expected).size - this.result.colours) / ++this.#imageCount;
  }

  #draw({ scene, work }: RandomScene, camera: THREE.Camera, totals: Totals): Uint32Array {
    const { renderer } = this;
    work.visitedCount = work.multiplyCount = 0;
    renderer.info.reset();
    renderer.setViewport(0, 0, WIDTH, HEIGHT);
    renderer.render(scene, camera);
    const { render } = renderer.info;
    totals.visitedCount += work.visitedCount;
    totals.multiplyCount += work.multiplyCount;
    totals.draws += "drawCalls" in render ? render.drawCalls : render.calls;
    totals.triangles += render.triangles;
    this.#reader?.reset();
    this.#reader?.drawImage(renderer.domElement, 0, 0);
    return new Uint32Array(this.#reader?.getImageData(0, 0, WIDTH, HEIGHT).data.buffer ?? new ArrayBuffer(0));
  }
}

/** WebGPURenderer draws a shadow map once in an animation frame. */
const nextFrame = () => new Promise(requestAnimationFrame);

async function runWithAttach(comparator: RenderComparator, seed: number): Promise<void> {
  const [baseline, withHeed] = [new RandomScene(seed), new RandomScene(seed)];
  // A mirror in view pauses occlusion, so only some games have one.
  if (seed % 2 === 1) [baseline, withHeed].forEach((copy) => comparator.addMirror(copy));
  const attachment = attach(comparator.renderer, withHeed.scene);
  withHeed.walls.forEach((wall) => attachment.addOccluder(wall));
  withHeed.declareStatic(attachment);
  for (let frame = 0; frame < FRAMES; frame++) {
    const label = `attach, seed ${String(seed)}, frame ${String(frame)}`;
    await nextFrame();
    baseline.step();
    withHeed.step(attachment);
    for (const camera of ["camera", frame % 2 === 0 ? "minimap" : "headset"] as const) {
      comparator.compare(baseline, withHeed, camera, label);
      assertScenesEqual(baseline, withHeed, label);
      const { staticCount, culledInstanceCount } = attachment.getStats();
      comparator.result.staticCount += staticCount;
      comparator.result.culledInstanceCount += culledInstanceCount;
    }
  }
  // A view that turns slowly reuses the instances of an earlier frame.
  for (let frame = 0; seed % 4 === 2 && frame < 4; frame++) {
    await nextFrame();
    [baseline, withHeed].forEach((copy) => copy.rig.rotateY(0.004));
    comparator.compare(baseline, withHeed, "camera", `attach, seed ${String(seed)}, turn ${String(frame)}`);
  }
  attachment.detach();
}

/** A scene culler serves one camera and takes over `visible`, so these scenes only move, and have no mirror. */
async function runWithSceneCuller(comparator: RenderComparator, seed: number): Promise<void> {
  const copies = [new RandomScene(seed), new RandomScene(seed)];
  const [baseline, withHeed] = copies;
  const crowds = copies.map((copy) => {
    const crowd = new THREE.InstancedMesh(new THREE.BoxGeometry(2, 5, 2), copy.materials[0].clone(), 150);
    for (let i = 0; i < crowd.count; i++) {
      crowd.setMatrixAt(i, new THREE.Matrix4().setPosition(copy.scatter(new THREE.Object3D()).position));
    }
    copy.simplify();
    copy.meshes.slice(0, 30).forEach((mesh) => mesh.layers.set(3));
    return Object.assign(crowd, { castShadow: true, frustumCulled: false });
  });
  const culler = new SceneCuller();
  baseline.scene.add(crowds[0]);
  withHeed.scene.add(culler.addInstances(crowds[1]));
  withHeed.meshes.forEach((mesh) => culler.add(mesh));
  withHeed.walls.forEach((wall) => culler.addOccluder(wall));
  culler.view.resolution = { width: WIDTH, height: HEIGHT };
  for (let frame = 0; frame < FRAMES; frame++) {
    const camera = frame % 3 === 2 ? "headset" : "camera";
    await nextFrame();
    copies.forEach((copy, i) => {
      copy.moveCameras();
      copy.pick(copy.groups.slice(1)).position.x += 5;
      crowds[i].count = Math.floor(copy.randomBetween(50, 150));
    });
    culler.update(withHeed[camera]);
    comparator.compare(baseline, withHeed, camera, `SceneCuller, seed ${String(seed)}, frame ${String(frame)}`);
  }
  culler.dispose();
}

async function makeRenderer(kind: Kind): Promise<RenderComparator["renderer"]> {
  if (kind === "WebGLRenderer") {
    return new THREE.WebGLRenderer();
  }
  const forceWebGL = kind !== "WebGPURenderer";
  const renderer = new WebGPURenderer({ forceWebGL });
  await renderer.init();
  if ("isWebGLBackend" in renderer.backend !== forceWebGL) throw new Error("this browser has no WebGPU");
  return renderer;
}

const renderers: Partial<Record<Kind, RenderComparator["renderer"]>> = {};

async function runScenes(kind: Kind, strategy: "attach" | "SceneCuller", seeds: number[]): Promise<ComparisonResult> {
  const renderer = (renderers[kind] ??= await makeRenderer(kind));
  const comparator = new RenderComparator(renderer);
  for (const seed of seeds) {
    await (strategy === "attach" ? runWithAttach : runWithSceneCuller)(comparator, seed);
  }
  return comparator.result;
}

export type RunScenes = typeof runScenes;

await init("/heed.wasm");
Object.assign(globalThis, { runScenes });
