import { Box3, StaticDrawUsage } from "three";
import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute } from "three";
import { hasArray } from "../mesh-occluders.js";

const cache = new WeakMap<object, { version: number; box: Box3 }>();

/**
 * The box of the geometry's vertices, if they are static and could be read. It is a new object after they change.
 * The geometry's own bounds may be out of date, which three.js forgives while they are in the frustum.
 */
export function getVertexBox(geometry: BufferGeometry): Box3 | undefined {
  const position = geometry.attributes.position as BufferAttribute | InterleavedBufferAttribute | undefined;
  if (position?.itemSize !== 3 || "isStorageBufferAttribute" in position) {
    return undefined;
  }
  const { version, usage } = "data" in position ? position.data : position;
  let cached = cache.get(position);
  if (cached?.version !== version && usage === StaticDrawUsage && hasArray(position)) {
    cached = { version, box: new Box3().setFromBufferAttribute(position as BufferAttribute) };
    cache.set(position, cached);
  }
  return usage === StaticDrawUsage && cached?.version === version ? cached.box : undefined;
}
