// Convex volumes as heed's views take them: 4 numbers to a plane, with outward normals.
import { Frustum, Matrix4, Vector4, WebGPUCoordinateSystem } from "three";
import type { ArrayCamera, Camera, CoordinateSystem } from "three";
import { fitsFloat } from "../wasm/numbers.js";

export const PLANE_NUMBERS = 4;
const MAX_PLANES = 16;
const CLIP_SCALE = 1 - 2 ** -20;

const frustum = new Frustum();
const matrix = new Matrix4();
const corner = new Vector4();

/** The cameras that draw: those of an ArrayCamera, as in XR, or else the camera itself. */
export function getEyes(camera: Camera): readonly Camera[] {
  const { cameras } = camera as Partial<ArrayCamera>;
  return cameras?.length ? cameras : [camera];
}

/** The frustum by which three.js culls. It lasts until the next call. */
export function getFrustum(camera: Camera, system = camera.coordinateSystem): Frustum {
  matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  return frustum.setFromProjectionMatrix(matrix, system, camera.reversedDepth);
}

/** It is widened for the GPU's rounding, which moves a far plane a long way. */
function getClipMatrix(camera: Camera, matrixWorld: Matrix4): Matrix4 {
  matrix.makeScale(CLIP_SCALE, CLIP_SCALE, CLIP_SCALE).multiply(camera.projectionMatrix);
  return matrix.multiply(camera.matrixWorldInverse).multiply(matrixWorld);
}

/** Corner `index` of the camera's clip space, under `inverse` and in homogeneous coordinates, until the next call. */
function getCorner(index: number, camera: Camera, system: CoordinateSystem, inverse: Matrix4): Vector4 {
  const minDepth = camera.reversedDepth || system === WebGPUCoordinateSystem ? 0 : -1;
  return corner.set(index & 1 ? 1 : -1, index & 2 ? 1 : -1, index & 4 ? 1 : minDepth, 1).applyMatrix4(inverse);
}

/** The volume that the GPU does not clip, in the space of `matrixWorld`. It lasts until the next call. */
export function getClipVolume(camera: Camera, matrixWorld: Matrix4, system: CoordinateSystem): Frustum {
  return frustum.setFromProjectionMatrix(getClipMatrix(camera, matrixWorld), system, camera.reversedDepth);
}

/** Writes that volume's 8 corners to `out`. One that is at infinity or beyond is NaN. */
export function getClipCorners(
  camera: Camera,
  matrixWorld: Matrix4,
  system: CoordinateSystem,
  out: Vector4[],
): Vector4[] {
  const inverse = getClipMatrix(camera, matrixWorld).invert();
  out.forEach((result, i) => {
    const { x, y, z, w } = getCorner(i, camera, system, inverse);
    result.set(x / w, y / w, z / w, 1);
    if (!(w > 0)) result.x = NaN;
  });
  return out;
}

/** Leaves out a plane that is not finite, which culls nothing in three.js either. */
export function appendPlanes({ planes }: Frustum, out: number[]): number[] {
  for (const { normal, constant } of planes) {
    if (fitsFloat(normal.x + normal.y + normal.z + constant)) {
      out.push(-normal.x, -normal.y, -normal.z, -constant);
    }
  }
  return out;
}

/** Moves planes out until a point is inside. A `w` of 0 is a direction, and drops the planes that it crosses. */
export function includePoint(planes: number[], { x, y, z, w }: Vector4): void {
  for (let i = planes.length - PLANE_NUMBERS; i >= 0; i -= PLANE_NUMBERS) {
    const projection = planes[i] * x + planes[i + 1] * y + planes[i + 2] * z;
    if (!(projection + planes[i + 3] * w <= 0)) {
      planes[i + 3] = -projection / w;
    }
    if (!fitsFloat(planes[i + 3])) {
      planes.splice(i, PLANE_NUMBERS);
    }
  }
}

/** One volume that holds what any of the eyes sees. */
export function encloseEyes(eyes: readonly Camera[], out: number[]): number[] {
  out.length = 0;
  for (const eye of eyes) {
    appendPlanes(getFrustum(eye), out);
  }
  out.length = Math.min(out.length, MAX_PLANES * PLANE_NUMBERS);
  for (const eye of eyes) {
    matrix.multiplyMatrices(eye.projectionMatrix, eye.matrixWorldInverse).invert();
    for (let i = 0; i < 8; i++) {
      getCorner(i, eye, eye.coordinateSystem, matrix);
      includePoint(out, corner.setW(Math.max(corner.w, 0)));
    }
  }
  return out;
}
