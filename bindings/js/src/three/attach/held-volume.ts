import { Vector4, type Camera, type CoordinateSystem, type Matrix4 } from "three";
import { getClipCorners, includePoint, PLANE_NUMBERS } from "../planes.js";

/** A predicted volume may hold this fraction more instances than the view does. */
const MAX_EXCESS = 0.08;
/** The lookahead aims at this, so that most predictions are accepted. */
const TARGET_EXCESS = 0.07;
/** In renders. A shorter lookahead does not repay the second cull. */
const [MIN_LOOKAHEAD, MAX_LOOKAHEAD] = [2, 16];
const LOOKAHEAD_RECOVERY = 1 / 8;
/** Allows for a curved path, as a fraction of the predicted displacement. */
const PADDING = 0.03;

const point = new Vector4();

function createCorners(): Vector4[] {
  return Array.from({ length: 8 }, () => new Vector4(NaN));
}

function isInside(planes: readonly number[], { x, y, z }: Vector4): boolean {
  for (let i = 0; i < planes.length; i += PLANE_NUMBERS) {
    if (!(planes[i] * x + planes[i + 1] * y + planes[i + 2] * z + planes[i + 3] <= 0)) return false;
  }
  return true;
}

/**
 * The volume whose instances a proxy holds. For a view that moves steadily, it also covers where the view will be in the
 * next few renders, which then cull and upload nothing. A wrong prediction only costs time.
 */
export class HeldVolume {
  #corners = createCorners();
  #previousCorners = createCorners();
  /** Whether the proxy holds exactly the last view. */
  #isExact = false;
  #predictedPlanes: number[] = [];
  #remainingRenderCount = 0;
  #lookahead = MIN_LOOKAHEAD;

  /** Takes this render's view, in the space of `matrixWorld`, and returns whether the volume still serves. */
  advance(eye: Camera, matrixWorld: Matrix4, system: CoordinateSystem): boolean {
    [this.#corners, this.#previousCorners] = [this.#previousCorners, this.#corners];
    const corners = getClipCorners(eye, matrixWorld, system, this.#corners);
    if (this.#isExact) {
      return corners.every((corner, i) => corner.equals(this.#previousCorners[i]));
    }
    return this.#remainingRenderCount-- > 0 && corners.every((corner) => isInside(this.#predictedPlanes, corner));
  }

  /** Makes the volume the last view's, or empty. */
  reset(isExact: boolean): void {
    this.#isExact = isExact;
    this.#remainingRenderCount = 0;
  }

  /** Widens the last view's `planes` along its motion. There is no result if the view is still, or moves too fast. */
  predict(planes: readonly number[]): number[] | undefined {
    const steps = this.#corners.map((corner, i) => point.subVectors(corner, this.#previousCorners[i]).length());
    const lookahead = Math.floor((this.#lookahead = Math.min(this.#lookahead + LOOKAHEAD_RECOVERY, MAX_LOOKAHEAD)));
    const padding = PADDING * lookahead * Math.max(...steps);
    if (!(padding > 0) || lookahead < MIN_LOOKAHEAD) {
      return undefined;
    }
    const predicted = planes.slice();
    this.#corners.forEach((corner, i) => {
      includePoint(predicted, point.lerpVectors(corner, this.#previousCorners[i], -lookahead));
    });
    this.#predictedPlanes = predicted.map((value, i) =>
      i % PLANE_NUMBERS === 3 ? Math.fround(value - padding) : value,
    );
    return this.#predictedPlanes.every(Number.isFinite) ? this.#predictedPlanes : undefined;
  }

  /** Makes the volume the last prediction and returns true, unless that has too many more instances than the view. */
  acceptPrediction(predictedCount: number, visibleCount: number): boolean {
    const lookahead = Math.floor(this.#lookahead);
    const excess = (predictedCount - visibleCount) / Math.max(visibleCount, 1);
    this.#lookahead = lookahead * Math.min(TARGET_EXCESS / Math.max(excess, 0), 2);
    if (excess <= MAX_EXCESS) {
      this.#isExact = false;
      this.#remainingRenderCount = lookahead;
    }
    return excess <= MAX_EXCESS;
  }
}
