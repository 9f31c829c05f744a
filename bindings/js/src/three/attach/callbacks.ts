// Tells where a render runs the game's own code, which may read or change anything in the scene.
import { AudioListener, BatchedMesh, Box3Helper, Camera, LOD, Mesh, Object3D, PlaneHelper } from "three";
import { PositionalAudio, SkeletonHelper, SkinnedMesh } from "three";
import { internalCallbacks } from "../instance-drawing.js";

/* eslint-disable @typescript-eslint/unbound-method -- Methods are only compared. */

type Callbacks = Record<"onBeforeRender" | "onAfterRender" | "onBeforeShadow" | "onAfterShadow", object>;

const KINDS = [Object3D, Camera, SkinnedMesh, AudioListener, PositionalAudio, Box3Helper, PlaneHelper, SkeletonHelper];
const BUILT_IN_UPDATES = new Set(KINDS.map((kind) => kind.prototype.updateMatrixWorld));

/** While matrices are updated. */
export function hasMatrixCallback(object: Object3D): boolean {
  return !BUILT_IN_UPDATES.has(object.updateMatrixWorld);
}

/** While a camera's pass traverses the scene. */
export function hasTraversalCallback(object: Object3D): boolean {
  return object instanceof LOD && object.update !== LOD.prototype.update;
}

/** Whether `callback` is neither `builtIn` nor heed's own. */
function isGameCode(callback: object, builtIn: object): boolean {
  return callback !== builtIn && !internalCallbacks.has(callback);
}

/**
 * The prototype with three.js's own callbacks for this kind of object, which change nothing else in the scene.
 * LineSegments2 is an add-on that extends Mesh directly, and is found without importing it.
 */
function getBuiltInPrototype(object: Object3D): Callbacks {
  if (!("isLineSegments2" in object)) {
    return object instanceof BatchedMesh ? BatchedMesh.prototype : Object3D.prototype;
  }
  let prototype = Reflect.getPrototypeOf(object);
  while (prototype && Reflect.getPrototypeOf(prototype) !== Mesh.prototype) {
    prototype = Reflect.getPrototypeOf(prototype);
  }
  return (prototype as Callbacks | null) ?? Object3D.prototype;
}

/** When the object is drawn. */
export function hasRenderCallback(object: Object3D): boolean {
  const { onBeforeRender, onAfterRender } = getBuiltInPrototype(object);
  return isGameCode(object.onBeforeRender, onBeforeRender) || isGameCode(object.onAfterRender, onAfterRender);
}

/** When its shadow is drawn, which is in the middle of a traversal. */
export function hasShadowCallback(object: Object3D): boolean {
  const { onBeforeShadow, onAfterShadow } = getBuiltInPrototype(object);
  return isGameCode(object.onBeforeShadow, onBeforeShadow) || isGameCode(object.onAfterShadow, onAfterShadow);
}
