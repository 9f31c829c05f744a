import { check, HeedError } from "./error.js";
import type { Floats } from "./float-buffer.js";
import type { OccluderScene } from "./occluder-scene.js";
import { Resource } from "./resource.js";
import { isSphere, marshalBounds, type Bounds } from "./shapes.js";
import {
  setOcclusionMode,
  setResolution,
  marshalView,
  type OcclusionMode,
  type Resolution,
  type View,
} from "./view.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { BOX_FLOATS, copyBytesOut, copyFloatsOut, countItems, SPHERE_FLOATS, marshalFloats } from "./wasm/arrays.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { getFields, getU64, getU8 } from "./wasm/memory.js";
import { allocateScratch, allocateSizedScratch } from "./wasm/scratch.js";

/** Memory now, and what the last draw did. For a world's buffer, `bytes` is that of the whole world. */
export interface DepthBufferStats extends Resolution {
  bytes: number;
  /** Occluders that were in view and not yet hidden when their turn came. */
  occluderCount: number;
  /** Triangles and flat quads that were drawn. */
  polygonCount: number;
}

/** For a debug image: the depth beyond which each pixel hides things, or Infinity, in rows from the top. */
export interface DepthPicture extends DepthBufferStats {
  depths: Float32Array;
}

function readStats(buffer: number): DepthBufferStats {
  const stats = allocateSizedScratch(sizeOf.depthBufferStats);
  check(wasm.heed_depth_buffer_read_stats(buffer, stats));
  return {
    bytes: getU64(stats + at.depthBufferStats.bytes),
    ...getFields(stats + at.depthBufferStats.resolution, at.resolution, ["width", "height"]),
    ...getFields(stats, at.depthBufferStats, ["occluderCount", "polygonCount"]),
  };
}

/** @internal */
export function readDepthImage(buffer: number): DepthPicture {
  const stats = readStats(buffer);
  const count = stats.width * stats.height;
  const depths = allocateScratch(count * 4);
  check(wasm.heed_depth_buffer_get_depths(buffer, depths, count));
  return { ...stats, depths: copyFloatsOut(depths, count, new Float32Array(count)) };
}

/** Occluders drawn in software, for a `Culler`, a `Group` or direct tests. Tests take the view that it was drawn for. */
export class DepthBuffer extends Resource {
  /** Any `resolution` reserves the memory now, and not in the first draw. `occlusionMode` has no effect. */
  constructor(resolution?: Resolution, occlusionMode?: OcclusionMode) {
    super(
      create(
        "depth_buffer",
        sizeOf.depthBufferDef,
        (def) => {
          if (resolution) setResolution(def + at.depthBufferDef.resolution, resolution);
          if (occlusionMode) setOcclusionMode(def + at.depthBufferDef.occlusionMode, occlusionMode);
        },
        { resolution },
      ),
    );
  }

  /** Draws the scene as the view sees it. The view has a camera and a resolution. */
  draw(scene: OccluderScene, view: View): void {
    const result = wasm.heed_depth_buffer_draw(this.beginCall(), scene.getAddress(), marshalView(view));
    if (result !== C.OK) throw new HeedError(result, { view });
  }

  /** Whether the buffer hides all of the bounds. Bounds that are off screen may give either answer. */
  isOccluded(view: View, bounds: Bounds): boolean {
    const buffer = this.beginCall();
    const isOccluded = allocateScratch(1);
    const test = isSphere(bounds) ? "heed_depth_buffer_test_sphere" : "heed_depth_buffer_test_box";
    const result = wasm[test](buffer, marshalView(view), marshalBounds(bounds), isOccluded);
    if (result !== C.OK) throw new HeedError(result, { view, bounds });
    return getU8(isOccluded) !== 0;
  }

  /** Gives 1 for each sphere that is occluded, and 0 for the others. */
  testSpheres(view: View, spheres: Floats, out?: Uint8Array): Uint8Array {
    return this.#testMany("heed_depth_buffer_test_spheres", view, spheres, SPHERE_FLOATS, out);
  }

  /** The same for boxes. */
  testBoxes(view: View, boxes: Floats, out?: Uint8Array): Uint8Array {
    return this.#testMany("heed_depth_buffer_test_boxes", view, boxes, BOX_FLOATS, out);
  }

  /** A copy of the last draw. */
  getPicture(): DepthPicture {
    return readDepthImage(this.beginCall());
  }

  /** Describes the last draw. */
  getStats(): DepthBufferStats {
    return readStats(this.beginCall());
  }

  #testMany(
    test: `heed_depth_buffer_test_${"spheres" | "boxes"}`,
    view: View,
    bounds: Floats,
    width: number,
    out?: Uint8Array,
  ): Uint8Array {
    const buffer = this.beginCall();
    const count = countItems(bounds, width);
    const address = marshalFloats(bounds, count * width);
    const results = allocateScratch(count);
    const result = wasm[test](buffer, marshalView(view), address, count, width * 4, results);
    if (result !== C.OK) throw new HeedError(result, { view });
    return copyBytesOut(results, count, out ?? new Uint8Array(count));
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_depth_buffer_destroy(address);
  }
}
