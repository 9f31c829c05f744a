// One traversal of the scene by a renderer, and what that traversal can draw.
import type { Camera, CoordinateSystem, Frustum, Object3D, Scene } from "three";
import type { Renderer } from "./render-hooks.js";
import { hasDefaultFrustumTest, type Renderable } from "./scene-node.js";

export interface Pass {
  readonly scene: Scene;
  readonly renderer: Renderer;
  readonly coordinateSystem: CoordinateSystem;
  /** Counts the outermost renders. */
  readonly renderIndex: number;
  /** Unique among the passes of one outermost render. */
  readonly index: number;
  readonly camera: Camera;
  /** The cameras that draw. */
  readonly eyes: readonly Camera[];
  /** By eye: the frustum by which three.js culls. */
  readonly frustums: readonly Frustum[];
  /** Includes every layer that is drawn. */
  readonly layerMask: number;
  /** Whether it draws a shadow map. */
  readonly isShadow: boolean;
}

/** Whether the renderer may reach the object, as far as layers and `visible` tell. */
export function mayReach(object: Object3D, { scene, layerMask }: Pass): boolean {
  let isReached = (object.layers.mask & layerMask) !== 0;
  for (let step = object; step !== scene && step.parent; step = step.parent) {
    // A LOD sets `visible` during the traversal.
    isReached &&= step.visible || "isLOD" in step.parent;
  }
  return isReached;
}

function mayTouchFrustum(object: Renderable, { frustums }: Pass): boolean {
  const sphere = object.boundingSphere === undefined ? object.geometry?.boundingSphere : object.boundingSphere;
  const isTestable = sphere && object.frustumCulled && !object.isSprite && hasDefaultFrustumTest(object);
  return !isTestable || frustums.some((frustum) => frustum.intersectsObject(object));
}

/** A bundle replays what it recorded, whatever is visible now. */
function isInBundle({ parent }: Object3D): boolean {
  return parent !== null && ("isBundleGroup" in parent || isInBundle(parent));
}

/** Whether the pass may draw the object, and so call its callbacks. A receiver casts too in a variance shadow map. */
export function mayDraw(object: Renderable, pass: Pass): boolean {
  const isInPass = object.geometry !== undefined && (!pass.isShadow || object.castShadow || object.receiveShadow);
  return isInPass && (isInBundle(object) || (mayReach(object, pass) && mayTouchFrustum(object, pass)));
}

/** Why the game may see or keep more of each drawn object than its pixels, as for outlines or motion vectors. */
export function findRedirection({ renderer, isShadow }: Pass): string | undefined {
  if (renderer.getMRT?.()) {
    return "the pass has multiple render targets";
  }
  return !isShadow && renderer.getRenderObjectFunction?.() ? "the pass has a render-object function" : undefined;
}

/** Whether WebGPURenderer's `drawingPipeline` is other than an unmodified StandardDrawingPipeline. */
export function hasCustomPipeline({ drawingPipeline: pipeline }: Renderer): boolean {
  if (!pipeline) {
    return false;
  }
  // Importing the class would add all of three/webgpu to a WebGL program.
  const prototype = Reflect.getPrototypeOf(pipeline) ?? pipeline;
  const isStandardClass = Reflect.getPrototypeOf(prototype) === Object.prototype && "_frustumArray" in pipeline;
  return !isStandardClass || Object.values(pipeline).some((value) => typeof value === "function");
}
