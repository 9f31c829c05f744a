import { setCamera, type Camera } from "./camera.js";
import { HeedError } from "./error.js";
import { setVec3, type Vec3 } from "./shapes.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { countItems } from "./wasm/arrays.js";
import { wasm } from "./wasm/instance.js";
import { getU32, getMemoryViews, setU32 } from "./wasm/memory.js";
import { getOptionValue, requireUint32 } from "./wasm/numbers.js";
import { allocateScratch } from "./wasm/scratch.js";

/** What a view adds to a world's combined state: both for a player, and none for a minimap. */
export type Counts = "none" | "visibility" | "distance" | "both";

/** An axis of the world. */
export type Axis = "none" | "x" | "y" | "z";

/** Both values give the same occlusion, which is safe under TAA, MSAA and upscaling. */
export type OcclusionMode = "atResolution" | "strict";

/** In pixels, each up to 8192. */
export interface Resolution {
  width: number;
  height: number;
}

/**
 * Makes a view a shadow view, which hides the casters whose shadows no receiver sees. In `World.cullToDraws` the
 * receiver is `views[0]`, and among a world's own views it is each one that counts for visibility. Set the view's
 * `margin` to the shadow filter's radius plus any bias. `Group` and `Culler` ignore the light.
 */
export interface Light {
  /**
   * How far a sun's shadow can fall beyond its caster, or how far a spot or point light shines. It may be `Infinity`.
   * 0 disables the light, as a cached shadow map requires.
   */
  range: number;
  /** For soft shadows: the tangent of a sun's angular radius, or another light's radius. The default is 0. */
  softness?: number | undefined;
  /** The direction in which a sun's light travels. By default the view's camera is the light: a sun if orthographic. */
  direction?: Vec3 | undefined;
  /** No shadow is seen at a point `p` where `up·p < minHeight`. By default there is no such limit. */
  up?: Vec3 | undefined;
  /** The height of the lowest ground along `up`. The default is 0. */
  minHeight?: number | undefined;
  /** The views that have one of these `tags` are receivers too, such as a mirror or a second player. */
  receiverTags?: number | undefined;
}

/** A camera, a convex set of planes or neither. With neither, everything is visible and only bands change. */
export interface View {
  camera?: Camera | undefined;
  /** Up to 16 planes of 4 numbers: an outward normal and an offset. A point is outside where `n·p + offset > 0`. */
  planes?: ArrayLike<number> | undefined;
  /**
   * Where distances run from. The default is the camera's position. Without it, a view with only planes does not count
   * for distance, and a view with neither measures from the origin.
   */
  reference?: Vec3 | undefined;
  /** Multiplies the distances for bands, so 0.5 doubles their range. The default is 1. */
  distanceScale?: number | undefined;
  /** Widens what is visible by this many world units. It never affects bands. */
  margin?: number | undefined;
  /** A mask of the layers of objects and occluders that the view sees. The default is all. */
  layers?: number | undefined;
  /** The default is "both". */
  counts?: Counts | undefined;
  /** The display's resolution, which switches occlusion on. It needs a camera, and adds a pixel at each edge. */
  resolution?: Resolution | undefined;
  /** It has no effect. */
  occlusionMode?: OcclusionMode | undefined;
  /** The maximum number of steps for drawing occluders and testing. The default is the library's, and 0 is no limit. */
  occlusionLimit?: number | undefined;
  /** Also hides what is off a corner or an edge of the view, which no single plane has outside. */
  exact?: boolean | undefined;
  /** An axis that distances leave out, for distance on the ground. */
  ignoreAxis?: Axis | undefined;
  /** Multiplies sizes on screen, for levels of detail. The default is 1. */
  detailBias?: number | undefined;
  /** Bits of the game's choosing, by which a budget's channels pick their views. The default is none. */
  tags?: number | undefined;
  /** For a view that culls shadow casters. */
  light?: Light | undefined;
}

const PLANE_FLOATS = 4;
const counts = {
  none: C.COUNTS_NONE,
  visibility: C.COUNTS_VISIBILITY,
  distance: C.COUNTS_DISTANCE,
  both: C.COUNTS_BOTH,
};
const axes = { none: C.AXIS_NONE, x: C.AXIS_X, y: C.AXIS_Y, z: C.AXIS_Z };
const occlusionModes = { atResolution: C.OCCLUSION_AT_RESOLUTION, strict: C.OCCLUSION_STRICT };

/** @internal */
export function setAxis(address: number, axis: Axis): void {
  setU32(address, getOptionValue(axes, axis, "ignoreAxis"));
}

/** @internal */
export function getAxis(address: number): Axis {
  return (["x", "y", "z"] as const).find((axis) => axes[axis] === getU32(address)) ?? "none";
}

/** @internal */
export function setOcclusionMode(address: number, mode: OcclusionMode): void {
  setU32(address, getOptionValue(occlusionModes, mode, "occlusionMode"));
}

/** @internal */
export function setResolution(address: number, resolution: Resolution): void {
  setU32(address + at.resolution.width, requireUint32(resolution.width, "width"));
  setU32(address + at.resolution.height, requireUint32(resolution.height, "height"));
}

function setPlanes(address: number, planes: ArrayLike<number>): void {
  const count = countItems(planes, PLANE_FLOATS);
  if (count > C.MAX_PLANES) {
    throw new HeedError(C.ERROR_TOO_MANY_PLANES, { planeCount: count });
  }
  getMemoryViews().f32.set(planes, (address + at.view.planes) >> 2);
  setU32(address + at.view.planeCount, count);
}

/** Engines box a fraction that is passed to a call, or read where other views lack it. Hence `in`, and no `setF32`. */
function setFractions(address: number, view: View): void {
  const floats = getMemoryViews().f32;
  if ("distanceScale" in view && view.distanceScale !== undefined) {
    floats[(address + at.view.distanceScale) >> 2] = view.distanceScale;
  }
  if ("margin" in view && view.margin !== undefined) {
    floats[(address + at.view.margin) >> 2] = view.margin;
  }
  if ("detailBias" in view && view.detailBias !== undefined) {
    floats[(address + at.view.detailBias) >> 2] = view.detailBias;
  }
}

/** Writes the fractions as `setFractions` does, so that engines do not box them. */
function setLight(address: number, light: Light): void {
  const floats = getMemoryViews().f32;
  floats[(address + at.light.range) >> 2] = light.range;
  if ("softness" in light && light.softness !== undefined) {
    floats[(address + at.light.softness) >> 2] = light.softness;
  }
  if ("minHeight" in light && light.minHeight !== undefined) {
    floats[(address + at.light.minHeight) >> 2] = light.minHeight;
  }
  if (light.direction) setVec3(address + at.light.direction, light.direction);
  if (light.up) setVec3(address + at.light.up, light.up);
  if (light.receiverTags !== undefined) setU32(address + at.light.receiverTags, light.receiverTags);
}

/** @internal */
export function marshalViews(views: readonly View[]): number {
  const address = allocateScratch(views.length * sizeOf.view);
  for (let i = 0; i < views.length; i++) {
    marshalView(views[i], address + i * sizeOf.view);
  }
  return address;
}

/** @internal */
export function marshalView(view: View, address = allocateScratch(sizeOf.view)): number {
  wasm.heed_view_init(address, sizeOf.view);
  const { camera, reference } = view;
  if (camera) setCamera(address + at.view.camera, camera);
  if (view.planes) setPlanes(address, view.planes);
  if (reference) setVec3(address + at.view.reference, reference);
  setFractions(address, view);
  if (view.layers !== undefined) setU32(address + at.view.layers, view.layers);
  if (view.counts) setU32(address + at.view.counts, getOptionValue(counts, view.counts, "counts"));
  if (view.resolution) setResolution(address + at.view.resolution, view.resolution);
  if (view.occlusionMode) setOcclusionMode(address + at.view.occlusionMode, view.occlusionMode);
  if (view.occlusionLimit !== undefined) {
    setU32(address + at.view.occlusionLimit, requireUint32(view.occlusionLimit, "occlusionLimit"));
  }
  if (view.exact) setU32(address + at.view.exact, 1);
  if (view.ignoreAxis) setAxis(address + at.view.ignoreAxis, view.ignoreAxis);
  if (view.tags !== undefined) setU32(address + at.view.tags, view.tags);
  if (view.light) setLight(address + at.view.light, view.light);
  return address;
}
