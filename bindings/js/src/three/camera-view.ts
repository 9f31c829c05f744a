import { Matrix4, Vector3, WebGPUCoordinateSystem, type Camera as ThreeCamera } from "three";
import type { Camera, Counts, Depth, Lens, MatrixCamera, OcclusionMode, Resolution, View } from "../index.js";
import { fitsFloat } from "../wasm/numbers.js";
import { encloseEyes, getEyes } from "./planes.js";
import { updateAncestry } from "./world-matrices.js";

const RIGID_TOLERANCE = 1e-9;
const POSITION_TOLERANCE = 1e-6;
const ZERO_IN_PERSPECTIVE = [1, 2, 3, 4, 6, 7, 12, 13, 15];
const DEPTH_ENDS: Record<Depth, { near: number; far: number }> = {
  minusOneToOne: { near: -1, far: 1 },
  zeroToOne: { near: 0, far: 1 },
  reversed: { near: 1, far: 0 },
};

const middle = new Vector3();
const vector = new Vector3();

/** A camera's own method knows how its version of three.js inverts the matrix. Its flag stays for its children. */
function updateCamera(camera: ThreeCamera): void {
  updateAncestry(camera);
  const { matrixWorldNeedsUpdate } = camera;
  camera.updateWorldMatrix(false, false);
  camera.matrixWorldNeedsUpdate = matrixWorldNeedsUpdate;
}

function getDepthRange(camera: ThreeCamera): Depth {
  if (camera.reversedDepth) {
    return "reversed";
  }
  return camera.coordinateSystem === WebGPUCoordinateSystem ? "zeroToOne" : "minusOneToOne";
}

function isStandardPerspective(projection: number[]): boolean {
  for (const index of ZERO_IN_PERSPECTIVE) {
    if (projection[index] !== 0) {
      return false;
    }
  }
  return projection[11] === -1 && projection[0] > 0 && projection[5] > 0;
}

function isOrthonormal(a: Vector3, b: Vector3, c: Vector3): boolean {
  const skew = Math.abs(a.dot(b)) + Math.abs(b.dot(c)) + Math.abs(c.dot(a));
  return skew + Math.abs(a.dot(a) - 1) + Math.abs(b.dot(b) - 1) + Math.abs(c.dot(c) - 1) < RIGID_TOLERANCE;
}

/**
 * A view that follows a three.js camera. Pass it wherever heed takes a view. It takes the camera's world matrix, layers
 * and depth range (WebGL, WebGPU or reversed). Perspective, orthographic, off-centre and custom projections work. An
 * ArrayCamera gives planes around all of its eyes, and a camera that is not finite hides nothing. Neither can have a
 * `resolution`.
 */
export class CameraView implements View {
  /** Set by `follow`. Several eyes have `planes` in its place, and an invalid camera has neither, so it hides nothing. */
  camera: Camera | undefined;
  /** Set by `follow` for an ArrayCamera: one volume around all that its eyes see. */
  planes: number[] | undefined;
  /** Set by `follow`, from the camera's layers. */
  layers = 1;
  /** The camera's position in the world. Set by `follow`. */
  readonly position = new Vector3();
  /** Where distances run from. The default is `position`, and a player's position works too. */
  reference: Vector3 = this.position;
  /** Multiplies distances, for zoom or a quality setting. */
  distanceScale = 1;
  /** Widens what is visible by this many world units. */
  margin = 0;
  /** What the view adds to a world's combined state. */
  counts: Counts = "both";
  /** The size of the drawing buffer, which switches occlusion on. A Vector2 will do. */
  resolution: Resolution | undefined;
  /** It has no effect. */
  occlusionMode: OcclusionMode | undefined;

  readonly #eyePlanes: number[] = [];
  readonly #viewProjection = new Matrix4();
  readonly #matrixCamera: MatrixCamera = { viewProjection: this.#viewProjection.elements, depth: "minusOneToOne" };
  readonly #lens = {
    position: this.position,
    right: new Vector3(),
    up: new Vector3(),
    forward: new Vector3(),
    tanLeft: -1,
    tanRight: 1,
    tanBottom: -1,
    tanTop: 1,
    near: 0,
    far: Infinity,
  } satisfies Lens;

  /**
   * Brings the camera's world matrix up to date, and takes its frustum, position and layers. An ArrayCamera's eyes
   * are taken as they are, as a renderer takes them.
   */
  follow(camera: ThreeCamera): this {
    const eyes = getEyes(camera);
    if (eyes[0] === camera) {
      updateCamera(camera);
    }
    if (eyes.length === 1) {
      this.read(eyes[0]);
    } else {
      this.camera = undefined;
      this.planes = encloseEyes(eyes, this.#eyePlanes);
      this.#setPosition(eyes);
    }
    this.layers = camera.layers.mask;
    return this;
  }

  /** @internal Takes the frustum and the position from one camera's matrices as they are. */
  read(camera: ThreeCamera): this {
    const { elements } = this.#viewProjection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.#matrixCamera.depth = getDepthRange(camera);
    this.#setPosition([camera]);
    if (this.planes === this.#eyePlanes) this.planes = undefined;
    if (!elements.every(fitsFloat) || this.#viewProjection.determinant() === 0) {
      this.camera = undefined;
    } else {
      this.camera = this.#fitLens(camera) ? this.#lens : this.#matrixCamera;
    }
    return this;
  }

  /** The middle of the eyes. While that is not finite, the last position stays. */
  #setPosition(eyes: readonly ThreeCamera[]): void {
    middle.setScalar(0);
    for (const eye of eyes) {
      middle.addScaledVector(vector.setFromMatrixPosition(eye.matrixWorld), 1 / eyes.length);
    }
    if (fitsFloat(middle.length())) this.position.copy(middle);
  }

  /** Rounding a matrix to floats blurs its far plane, so a lens is taken from the doubles wherever one fits. */
  #fitLens(camera: ThreeCamera): boolean {
    const projection = camera.projectionMatrix.elements;
    const view = camera.matrixWorldInverse.elements;
    const lens = this.#lens;
    lens.right.set(view[0], view[4], view[8]);
    lens.up.set(view[1], view[5], view[9]);
    lens.forward.set(-view[2], -view[6], -view[10]);
    lens.tanLeft = (projection[8] - 1) / projection[0];
    lens.tanRight = (projection[8] + 1) / projection[0];
    lens.tanBottom = (projection[9] - 1) / projection[5];
    lens.tanTop = (projection[9] + 1) / projection[5];
    const ends = DEPTH_ENDS[getDepthRange(camera)];
    lens.near = projection[14] / (ends.near + projection[10]);
    lens.far = projection[14] / (ends.far + projection[10]);
    const isOrdered = lens.near >= 0 && lens.far > lens.near;
    // A game may set the inverse by itself, and that is the one that draws.
    const isAtPosition =
      vector.copy(this.position).applyMatrix4(camera.matrixWorldInverse).length() < POSITION_TOLERANCE;
    return (
      isOrdered && isAtPosition && isStandardPerspective(projection) && isOrthonormal(lens.right, lens.up, lens.forward)
    );
  }
}
