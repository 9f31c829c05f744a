// Whatever casts a shadow into view lies between the view and a light.
import { Vector3, Vector4 } from "three";
import { frustumPlanes, shadowCasterPlanes, type View } from "../index.js";
import { includePoint, PLANE_NUMBERS } from "./planes.js";
import type { ShadowLight } from "./shadow-lights.js";
import { updateAncestry } from "./world-matrices.js";

const PARALLEL = 1 - 1e-9;
/** What a lookup reads beyond the shadow's `radius`. */
const FILTER_TEXELS = 1.5;
const MAX_BLUR = 1e9;

const position = new Vector3();
const vector = new Vector3();

function isOutOfRange(planes: readonly number[], range: number): boolean {
  for (let i = 0; range > 0 && i < planes.length; i += PLANE_NUMBERS) {
    if (position.dot(vector.fromArray(planes, i)) + planes[i + 3] > range) return true;
  }
  return false;
}

/** Where the light comes from: a point, or with a `w` of 0 a direction. Nothing, if it fades before the planes. */
function getLightSource(light: ShadowLight, planes: readonly number[], margin: number): Vector4 | undefined {
  updateAncestry(light);
  position.setFromMatrixPosition(light.matrixWorld);
  if ("distance" in light) {
    const range = light.distance && light.distance + margin;
    return isOutOfRange(planes, range) ? undefined : new Vector4(position.x, position.y, position.z, 1);
  }
  // A renderer updates a target only if it is in the scene. A light without one shines at the origin.
  const { target } = light as Partial<typeof light>;
  if (target?.parent) updateAncestry(target);
  if (target) position.sub(vector.setFromMatrixPosition(target.matrixWorld));
  return new Vector4(position.x, position.y, position.z, 0).normalize();
}

/** How far a shadow can spread beyond its caster's outline, through the map's texels and their filtering. */
export function computeShadowBlur(light: ShadowLight): number {
  const { mapSize, radius, normalBias } = light.shadow;
  let width: number;
  if ("distance" in light) {
    const angle = "angle" in light ? Number(light.angle) : Math.PI / 4;
    width = 2 * Math.tan(angle) * (light.distance || light.shadow.camera.far);
  } else {
    const { left, right, top, bottom, zoom } = light.shadow.camera;
    width = Math.max(Math.abs(right - left), Math.abs(top - bottom)) / zoom;
  }
  const blur = (Math.SQRT2 * (radius + FILTER_TEXELS) * width) / Math.min(mapSize.x, mapSize.y) + Math.abs(normalBias);
  return blur >= 0 && blur < MAX_BLUR ? blur : MAX_BLUR;
}

/** Fills `out` with the planes of one convex volume that holds the view, and all between it and any light. */
export function fitCasterVolume(
  { camera, planes, margin = 0 }: View,
  lights: readonly ShadowLight[],
  lightDirection: Vector3 | undefined,
  out: number[],
): void {
  const viewPlanes = Array.from(camera ? frustumPlanes(camera) : (planes ?? []));
  const sources = lights.flatMap((light) => getLightSource(light, viewPlanes, margin) ?? []);
  if (lightDirection) {
    sources.push(new Vector4(-lightDirection.x, -lightDirection.y, -lightDirection.z, 0).normalize());
  }
  const first = sources.at(0);
  if (lights.some((light) => !light.shadow.autoUpdate)) {
    // A shadow map that is kept from frame to frame serves views that are still to come.
    out.length = 0;
  } else if (camera && first && sources.every((source) => source.w === 0 && source.dot(first) > PARALLEL)) {
    shadowCasterPlanes(camera, vector.set(-first.x, -first.y, -first.z), out);
  } else {
    out.splice(0, out.length, ...viewPlanes);
    sources.forEach((source) => includePoint(out, source));
  }
}
