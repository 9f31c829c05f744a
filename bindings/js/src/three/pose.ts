// three.js recomputes every matrix in every frame. Remembering what went into one lets heed skip those at rest.
import type { Object3D, Vector3 } from "three";
import { MATRIX_FLOATS } from "../wasm/arrays.js";

/** A pose is for how many frames an object has moved, its world matrix, and what its local matrix was made from. */
export const POSE_NUMBERS = 2 * MATRIX_FLOATS + 1;
const MOVED_FRAME_COUNT = 0;
const WORLD = 1;
const LOCAL = WORLD + MATRIX_FLOATS;
/** An affine matrix has 1 here, so a 0 tells a position, quaternion and scale from a matrix. */
const LOCAL_KIND = POSE_NUMBERS - 1;
/** What has moved twice in a row will likely go on, so its pose is neither stored nor compared for this many frames. */
const MAX_MOVED_FRAME_COUNT = 16;

/** It is written out because this is the adapter's hottest code, and engines do not unroll the loop. */
function isSameMatrix(m: number[], poses: Float64Array, offset: number): boolean {
  // prettier-ignore
  return (
    poses[offset] === m[0] && poses[offset + 1] === m[1] && poses[offset + 2] === m[2] && poses[offset + 3] === m[3] &&
    poses[offset + 4] === m[4] && poses[offset + 5] === m[5] && poses[offset + 6] === m[6] && poses[offset + 7] === m[7] &&
    poses[offset + 8] === m[8] && poses[offset + 9] === m[9] && poses[offset + 10] === m[10] && poses[offset + 11] === m[11] &&
    poses[offset + 12] === m[12] && poses[offset + 13] === m[13] && poses[offset + 14] === m[14] && poses[offset + 15] === m[15]
  );
}

function copyMatrix(elements: number[], poses: Float64Array, offset: number): void {
  for (let i = 0; i < MATRIX_FLOATS; i++) {
    poses[offset + i] = elements[i];
  }
}

function isSameLocal(object: Object3D, poses: Float64Array, offset: number): boolean {
  if (!object.matrixAutoUpdate) {
    return isSameMatrix(object.matrix.elements, poses, offset + LOCAL);
  }
  const { position, quaternion, scale } = object;
  const i = offset + LOCAL;
  return (
    poses[i] === position.x &&
    poses[i + 1] === position.y &&
    poses[i + 2] === position.z &&
    poses[i + 3] === quaternion.x &&
    poses[i + 4] === quaternion.y &&
    poses[i + 5] === quaternion.z &&
    poses[i + 6] === quaternion.w &&
    poses[i + 7] === scale.x &&
    poses[i + 8] === scale.y &&
    poses[i + 9] === scale.z &&
    poses[offset + LOCAL_KIND] === 0 &&
    !hasPivot(object)
  );
}

function hasPivot(object: { pivot?: Vector3 | null }): boolean {
  return Boolean(object.pivot);
}

function storeLocal(object: Object3D, poses: Float64Array, offset: number): void {
  if (!object.matrixAutoUpdate) {
    copyMatrix(object.matrix.elements, poses, offset + LOCAL);
    return;
  }
  const { position, quaternion, scale } = object;
  const i = offset + LOCAL;
  poses[i] = position.x;
  poses[i + 1] = position.y;
  poses[i + 2] = position.z;
  poses[i + 3] = quaternion.x;
  poses[i + 4] = quaternion.y;
  poses[i + 5] = quaternion.z;
  poses[i + 6] = quaternion.w;
  poses[i + 7] = scale.x;
  poses[i + 8] = scale.y;
  poses[i + 9] = scale.z;
  poses[offset + LOCAL_KIND] = hasPivot(object) ? NaN : 0;
}

/** Does what three.js does to an object that is due, but leaves `matrixWorldNeedsUpdate` for the caller to clear. */
export function computeMatrices(object: Object3D): void {
  if (object.matrixAutoUpdate) {
    object.updateMatrix();
  }
  if (object.matrixWorldAutoUpdate && object.parent) {
    object.matrixWorld.multiplyMatrices(object.parent.matrixWorld, object.matrix);
  } else if (object.matrixWorldAutoUpdate) {
    object.matrixWorld.copy(object.matrix);
  }
}

/** Starts a pose that matches no object. */
export function resetPose(poses: Float64Array, offset: number): void {
  poses[offset + MOVED_FRAME_COUNT] = 0;
  poses[offset + WORLD] = NaN;
}

/** Makes the next `updatePose` compute the matrices. */
export function invalidatePose(poses: Float64Array, offset: number): void {
  poses[offset + LOCAL_KIND] = NaN;
}

/** Whether neither the object's own transform nor its world matrix has changed, as far as the pose tells. */
export function isAtRest(object: Object3D, poses: Float64Array, offset: number): boolean {
  const movedFrameCount = poses[offset + MOVED_FRAME_COUNT];
  if (
    movedFrameCount > 1 ||
    !isSameLocal(object, poses, offset) ||
    !isSameMatrix(object.matrixWorld.elements, poses, offset + WORLD)
  ) {
    return false;
  }
  if (movedFrameCount !== 0) poses[offset + MOVED_FRAME_COUNT] = 0;
  return true;
}

/** Computes the matrices, and stores what they came from. */
export function computePose(object: Object3D, poses: Float64Array, offset: number): void {
  const movedFrameCount = poses[offset + MOVED_FRAME_COUNT];
  computeMatrices(object);
  if (movedFrameCount === 0 || movedFrameCount === MAX_MOVED_FRAME_COUNT) {
    storeLocal(object, poses, offset);
    copyMatrix(object.matrixWorld.elements, poses, offset + WORLD);
    if (!object.matrixWorldAutoUpdate) invalidatePose(poses, offset);
    poses[offset + MOVED_FRAME_COUNT] = 1;
  } else {
    // The stored world matrix is out of date, and must match nothing.
    poses[offset + WORLD] = NaN;
    poses[offset + MOVED_FRAME_COUNT] = movedFrameCount + 1;
  }
}

/** Computes the matrices unless that is known to change nothing, and returns whether it did. */
export function updatePose(object: Object3D, poses: Float64Array, offset: number, hasParentMoved: boolean): boolean {
  const hasMoved = hasParentMoved || !isAtRest(object, poses, offset);
  if (hasMoved) computePose(object, poses, offset);
  return hasMoved;
}

/** Takes the world matrix as it is, and returns whether someone else has changed it. */
export function readPose(object: Object3D, poses: Float64Array, offset: number): boolean {
  if (isSameMatrix(object.matrixWorld.elements, poses, offset + WORLD)) {
    return false;
  }
  copyMatrix(object.matrixWorld.elements, poses, offset + WORLD);
  invalidatePose(poses, offset);
  return true;
}
