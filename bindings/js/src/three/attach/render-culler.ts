import type { Camera, CoordinateSystem, Frustum, Object3D, Scene, SkinnedMesh } from "three";
import { Culler } from "../../index.js";
import { appendPlanes, getEyes, getFrustum } from "../planes.js";
import { updateAncestry } from "../world-matrices.js";
import { hasShadowCallback, hasTraversalCallback } from "./callbacks.js";
import { InstanceCuller } from "./instance-culler.js";
import { findInstanceBlocker, isWorthCulling, isWorthCullingWhileMoving } from "./instance-support.js";
import type { Mixers } from "./mixers.js";
import { getOccludeeBox, type Occlusion } from "./occlusion.js";
import { hasCustomPipeline, mayDraw, mayReach, type Pass } from "./pass.js";
import { Pruner } from "./pruner.js";
import type { Renderer, RenderListener } from "./render-hooks.js";
import { findObject, isInstancedMesh, type SceneNode } from "./scene-node.js";
import { NodeKind } from "./scene-nodes.js";
import { SceneTree } from "./scene-tree.js";
import { StatsRecorder } from "./stats.js";
import { getVertexBox } from "./vertex-box.js";

/** Decides, in each pass of a render, which objects and instances the renderer is shown. */
export class RenderCuller implements RenderListener {
  readonly stats = new StatsRecorder();
  readonly tree: SceneTree;
  occlusion: Occlusion | undefined;
  mixers: Mixers | undefined;
  readonly #renderer: Renderer;
  readonly #scene: Scene;
  readonly #culler = new Culler();
  readonly #pruner: Pruner;
  /** The game's code runs in the middle of this render's traversals, where it may read or change the scene. */
  #isPruningDisabled = false;
  #renderIndex = 0;

  constructor(renderer: Renderer, scene: Scene) {
    this.#renderer = renderer;
    this.#scene = scene;
    this.tree = new SceneTree(scene, this.stats);
    this.#pruner = new Pruner(this.tree.nodes);
  }

  /** A callback of the game's may detach heed in the middle of a render, so each step checks this. */
  get isDisposed(): boolean {
    return this.#culler.isDisposed;
  }

  beforeOutermostRender(): void {
    this.#renderIndex++;
    this.stats.reset();
  }

  updateMatrices(): void {
    if (this.isDisposed) {
      this.#scene.updateMatrixWorld();
    } else {
      this.tree.update();
    }
  }

  readMatrices(): void {
    if (!this.isDisposed) this.tree.read();
  }

  beforeCameraPass(camera: Camera): void {
    const { overrideMaterial } = this.#scene;
    const isShadow = overrideMaterial !== null && "isShadowPassMaterial" in overrideMaterial;
    const eyes = getEyes(camera);
    const frustums = eyes.map((eye) => getFrustum(eye, this.#renderer.coordinateSystem as CoordinateSystem).clone());
    const pass = this.#createPass(camera, frustums, camera.layers.mask, isShadow);
    if (!overrideMaterial) eyes.forEach((eye) => this.mixers?.recordEye(eye));
    const slots = this.#findVisibleSlots(pass);
    const { kinds } = this.tree.nodes;
    const generalNodes = this.#getNodes(slots.filter((slot) => kinds[slot] === NodeKind.general));
    const lod = findObject(generalNodes, (object) => hasTraversalCallback(object) && mayReach(object, pass));
    const isCustom = hasCustomPipeline(this.#renderer);
    if (lod) this.stats.addBlocker("traversal", "this LOD overrides update", lod);
    if (isCustom) this.stats.addBlocker("traversal", "renderer.drawingPipeline is not the standard one");
    this.#isPruningDisabled = isCustom || lod !== undefined;
    this.#prune(slots, pass);
  }

  beforeShadowPass(frustum: Frustum, shadowCamera: Camera, layerMask: number): void {
    const pass = this.#createPass(shadowCamera, [frustum], layerMask, true);
    const slots = this.#findVisibleSlots(pass);
    const caster = findObject(this.#getNodes(slots), (object) => hasShadowCallback(object) && mayDraw(object, pass));
    if (caster) this.stats.addBlocker("traversal", "it has onBeforeShadow or onAfterShadow", caster);
    this.#isPruningDisabled ||= caster !== undefined;
    this.#prune(slots, pass);
  }

  afterRender(): void {
    this.#pruner.restore();
  }

  dispose(): void {
    for (const part of [this.#culler, this.tree.nodes, this.occlusion, this.mixers]) {
      part?.dispose();
    }
  }

  #createPass(camera: Camera, frustums: Frustum[], layerMask: number, isShadow: boolean): Pass {
    return {
      scene: this.#scene,
      renderer: this.#renderer,
      coordinateSystem: this.#renderer.coordinateSystem as CoordinateSystem,
      renderIndex: this.#renderIndex,
      index: this.stats.counts.passCount++,
      camera,
      eyes: getEyes(camera),
      frustums,
      layerMask,
      isShadow,
    };
  }

  #getNodes(slots: readonly number[]): SceneNode[] {
    return slots.map((slot) => this.tree.nodes.get(slot));
  }

  /** What any eye may see, each once. A pass works on slots where it can, since reading a node misses the cache. */
  #findVisibleSlots(pass: Pass): number[] {
    this.#pruner.restore();
    let visible: number[] = [];
    let occludedCount = 0;
    for (let eyeIndex = 0; eyeIndex < pass.frustums.length && !this.isDisposed; eyeIndex++) {
      const inFrustum = this.#cull(pass.frustums[eyeIndex]);
      const occlusion =
        !pass.isShadow && this.occlusion?.draw(this.#getNodes(inFrustum), pass, eyeIndex) ? this.occlusion : undefined;
      const slots = occlusion?.filter(inFrustum, (slot) => getOccludeeBox(this.tree.nodes.get(slot))) ?? inFrustum;
      const posedRoots = this.mixers?.recordVisibility(pass.frustums[eyeIndex], occlusion);
      if (posedRoots?.length) {
        // Parts, and occluders among them, have moved. Each rig catches up once, so the recursion ends.
        posedRoots.forEach((root) => this.#updateRig(root));
        return this.#findVisibleSlots(pass);
      }
      occludedCount += inFrustum.length - slots.length;
      visible = eyeIndex === 0 ? slots : [...new Set([...visible, ...slots])];
    }
    this.stats.counts.occludedCount += occludedCount;
    return visible;
  }

  #updateRig(root: Object3D): void {
    // The bones of a SkinnedMesh need not be its descendants.
    (root as Partial<SkinnedMesh>).skeleton?.bones.forEach(updateAncestry);
    root.updateMatrixWorld(true);
    if (!this.isDisposed) this.tree.readSubtree(root);
  }

  #cull(frustum: Frustum): number[] {
    const { bySlot, spheres } = this.tree.nodes;
    const planes = appendPlanes(frustum, []);
    const count = this.#culler.cull({ planes }, { spheres: spheres.buffer, count: bySlot.length });
    const { indices } = this.#culler;
    const found: number[] = [];
    for (let i = 0; i < count; i++) {
      if (bySlot[indices[i]] !== undefined) found.push(indices[i]);
    }
    return found;
  }

  #prune(slots: readonly number[], pass: Pass): void {
    if (this.#isPruningDisabled || this.isDisposed) {
      return;
    }
    this.#pruner.begin();
    const { nodes } = this.tree;
    for (const slot of slots) {
      this.#pruner.retain(slot);
      if (nodes.kinds[slot] === NodeKind.general) this.#cullInstances(nodes.get(slot), pass);
    }
    this.stats.counts.culledCount += nodes.count - this.#pruner.retainedCount;
    this.#pruner.prune();
  }

  #cullInstances(node: SceneNode, pass: Pass): void {
    const mesh = node.object;
    if (!isInstancedMesh(mesh) || node.isUnmanaged() || !isWorthCulling(mesh) || !mayDraw(mesh, pass)) {
      return;
    }
    const reason = findInstanceBlocker(mesh, pass);
    const vertexBox = reason ? undefined : getVertexBox(mesh.geometry);
    if (!vertexBox) {
      this.stats.addBlocker("instances", reason ?? "its vertices are dynamic, or were freed", mesh);
      return;
    }
    const culler = (node.instanceCuller ??= new InstanceCuller(mesh));
    if (culler.isMoving(pass) && !isWorthCullingWhileMoving(mesh)) {
      this.stats.addBlocker("instances", "its instances keep moving, and have too few vertices to repay culling", mesh);
      return;
    }
    const proxy = culler.cull(pass, vertexBox);
    if (proxy) {
      this.#pruner.replace(node, proxy);
      this.stats.counts.culledInstanceCount += mesh.count - proxy.count;
    }
  }
}
