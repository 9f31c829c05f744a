import type { Box3, Matrix4 } from "three";
import { FloatBuffer } from "../float-buffer.js";
import { BOX_FLOATS, MATRIX_FLOATS, marshalFloats } from "../wasm/arrays.js";
import { wasm } from "../wasm/instance.js";
import { beginCall } from "../wasm/scratch.js";

/** Farther than any scene, and small enough to square in a float. */
const FAR = 1e18;

/** A world rejects a box that is not finite, and the whole call with it. Such a box becomes one that every view sees. */
function replaceIfInvalid(array: Float32Array, offset: number): void {
  const size =
    array[offset + 3] -
    array[offset] +
    (array[offset + 4] - array[offset + 1]) +
    (array[offset + 5] - array[offset + 2]);
  if (!(size < FAR)) {
    array.fill(-FAR, offset, offset + 3).fill(FAR, offset + 3, offset + BOX_FLOATS);
  }
}

/** Writes a box as 6 numbers. An empty box becomes the point at the origin. */
export function writeBox(box: Box3, array: Float32Array, index: number): void {
  if (box.isEmpty()) {
    array.fill(0, index * BOX_FLOATS, (index + 1) * BOX_FLOATS);
  } else {
    box.min.toArray(array, index * BOX_FLOATS);
    box.max.toArray(array, index * BOX_FLOATS + 3);
    replaceIfInvalid(array, index * BOX_FLOATS);
  }
}

/** Writes the box around local box `from` under a matrix. It is several times as fast as `Box3.applyMatrix4`. */
export function writeTransformedBox(
  locals: Float32Array,
  from: number,
  matrix: Matrix4,
  array: Float32Array,
  index: number,
): void {
  const m = matrix.elements;
  const local = from * BOX_FLOATS;
  const offset = index * BOX_FLOATS;
  for (let row = 0; row < 3; row++) {
    let centre = m[12 + row];
    let halfExtent = 0;
    for (let axis = 0; axis < 3; axis++) {
      const half = m[4 * axis + row] / 2;
      centre += half * (locals[local + 3 + axis] + locals[local + axis]);
      halfExtent += Math.abs(half) * (locals[local + 3 + axis] - locals[local + axis]);
    }
    array[offset + row] = centre - halfExtent;
    array[offset + 3 + row] = centre + halfExtent;
  }
  replaceIfInvalid(array, offset);
}

/** Transforms a local box to world space once for each instance, in memory that it reuses. */
export class WorldBoxes {
  #results = new FloatBuffer(0);

  /** The first `count` boxes of the result are those of `transforms`. */
  transform(localBox: Float32Array, transforms: Float32Array, count: number, parent: number[]): FloatBuffer {
    if (this.#results.length < count * BOX_FLOATS) {
      const larger = new FloatBuffer(Math.max(count * BOX_FLOATS, this.#results.length * 2));
      this.#results.dispose();
      this.#results = larger;
    }
    beginCall();
    wasm.heed_js_transform_boxes(
      marshalFloats(localBox, BOX_FLOATS),
      marshalFloats(transforms, count * MATRIX_FLOATS),
      marshalFloats(parent, MATRIX_FLOATS),
      count,
      this.#results.getAddress(),
    );
    const { array } = this.#results;
    for (let i = 0; i < count; i++) {
      replaceIfInvalid(array, i * BOX_FLOATS);
    }
    return this.#results;
  }

  dispose(): void {
    this.#results.dispose();
  }
}
