import { Box3, Vector2, type Camera, type Mesh, type Object3D } from "three";
import { DepthBuffer, type View } from "../../index.js";
import { BOX_FLOATS } from "../../wasm/arrays.js";
import { CameraView } from "../camera-view.js";
import { hasCustomShader, drawsOutsideGeometry, getMaterials, hasStandardDepthTest } from "../materials.js";
import { isRigid } from "../mesh-occluders.js";
import { writeBox } from "../world-boxes.js";
import { hasRenderCallback } from "./callbacks.js";
import { findRedirection, mayDraw, type Pass } from "./pass.js";
import { findObject, isMesh, Role, type SceneNode } from "./scene-node.js";
import type { StatsRecorder } from "./stats.js";
import { TrackedOccluders } from "./tracked-occluders.js";
import { getVertexBox } from "./vertex-box.js";

/** Occlusion is safe at any resolution, and a larger one hides little more. */
const MAX_SIDE = 2048;

const box = new Box3();

/** Whether the object may undo what occluders wrote to the depth buffer, as a portal or a first-person weapon does. */
function overwritesDepth(object: Object3D): boolean {
  return getMaterials(object).some((each) => each.depthTest && each.depthWrite && !hasStandardDepthTest(each));
}

/** Whether drawing the object behind a wall has no effect at all. */
function canBeOccluded(object: Mesh): boolean {
  const isSingleRigidMesh = isRigid(object) && !("isInstancedMesh" in object || "occlusionTest" in object);
  return (
    isSingleRigidMesh &&
    object.frustumCulled &&
    getMaterials(object).every(
      (each) =>
        hasStandardDepthTest(each) &&
        !(each.stencilWrite || each.polygonOffset || drawsOutsideGeometry(each) || hasCustomShader(each)),
    )
  );
}

/**
 * A mirrored camera draws the other side of every triangle. An oblique projection, as of a mirror seen at a shallow
 * angle, can run depth backwards, so that the farthest surface wins.
 */
function isInvertedView({ projectionMatrix: { elements: p }, matrixWorldInverse, reversedDepth }: Camera): boolean {
  const isMirrored = (p[0] * p[5] - p[1] * p[4]) * matrixWorldInverse.determinant() < 0;
  const depthFalls = p[10] * p[15] - p[11] * p[14] > 0;
  return isMirrored || (reversedDepth ? !depthFalls : depthFalls);
}

/** Why walls may not be solid in this pass, or a hidden object may still count. */
function findPassBlocker(pass: Pass, eye: Camera): string | undefined {
  const { renderer, scene } = pass;
  const target = renderer.getRenderTarget();
  const hasDepth = target ? target.depthBuffer : (renderer.depth ?? renderer.getContextAttributes?.()?.depth);
  if (hasDepth === false) return "the pass has no depth buffer";
  if (scene.overrideMaterial) return "scene.overrideMaterial is set";
  if (renderer.opaque === false) return "renderer.opaque is false";
  if (renderer.clippingPlanes?.length) return "renderer.clippingPlanes is not empty";
  if (isInvertedView(eye)) return "the camera is mirrored, or its projection runs depth backwards";
  return findRedirection(pass);
}

/** The node's box in the world, until the next call, if occluders may hide it. */
export function getOccludeeBox(node: SceneNode): Box3 | undefined {
  const { object } = node;
  const isCandidate = node.role === Role.drawable && !node.isUnmanaged() && isMesh(object) && canBeOccluded(object);
  const localBox = isCandidate ? getVertexBox(object.geometry) : undefined;
  return localBox && box.copy(localBox).applyMatrix4(object.matrixWorld);
}

/** Tells what is behind occluders in a camera's pass. */
export class Occlusion {
  readonly occluders: TrackedOccluders;
  readonly #stats: StatsRecorder;
  readonly #buffer = new DepthBuffer();
  readonly #cameraView = new CameraView();
  readonly #size = new Vector2();
  #view: View = {};
  #boxes = new Float32Array(0);

  constructor(stats: StatsRecorder) {
    this.#stats = stats;
    this.occluders = new TrackedOccluders(stats);
  }

  /** Draws the occluders among `nodes`, which are those in the eye's frustum. Returns whether they may hide anything. */
  draw(nodes: readonly SceneNode[], pass: Pass, eyeIndex: number): boolean {
    const eye = pass.eyes[eyeIndex];
    const { camera } = this.#cameraView.read(eye);
    const reason = camera ? findPassBlocker(pass, eye) : "the camera's matrices are singular or not finite";
    if (reason) {
      this.#stats.addBlocker("occlusion", reason);
      return false;
    }
    if (!this.occluders.update(nodes, pass, eyeIndex) || this.#hasDepthReset(nodes, pass)) {
      return false;
    }
    const target = pass.renderer.getRenderTarget();
    const size = target ? this.#size.set(target.width, target.height) : pass.renderer.getDrawingBufferSize(this.#size);
    this.#view = { camera, resolution: size.ceil().clampScalar(1, MAX_SIDE) };
    this.#buffer.draw(this.occluders.scene, this.#view);
    return true;
  }

  /** The items that the last `draw` does not hide. One without a box is never hidden. */
  filter<Item>(items: readonly Item[], getBox: (item: Item) => Box3 | undefined): Item[] {
    if (this.#boxes.length < items.length * BOX_FLOATS) {
      this.#boxes = new Float32Array(2 * items.length * BOX_FLOATS);
    }
    const kept: Item[] = [];
    const tested: Item[] = [];
    for (const item of items) {
      const worldBox = getBox(item);
      if (worldBox) writeBox(worldBox, this.#boxes, tested.length);
      (worldBox ? tested : kept).push(item);
    }
    const isOccluded = this.#buffer.testBoxes(this.#view, this.#boxes.subarray(0, tested.length * BOX_FLOATS));
    return kept.concat(tested.filter((_, i) => !isOccluded[i]));
  }

  dispose(): void {
    this.#buffer.dispose();
    this.occluders.scene.dispose();
  }

  /** A callback can clear the depths, or move a wall. */
  #hasDepthReset(nodes: readonly SceneNode[], pass: Pass): boolean {
    const object = findObject(
      nodes,
      (each) => (overwritesDepth(each) || hasRenderCallback(each)) && mayDraw(each, pass),
    );
    if (object) {
      const reason = overwritesDepth(object)
        ? "its depthFunc overwrites depth"
        : "it has onBeforeRender or onAfterRender";
      this.#stats.addBlocker("occlusion", reason, object);
    }
    return object !== undefined;
  }
}
