import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import { getBearing, getDistance, wrapAngle } from "./geometry.ts";
import type { Settings } from "./policy.ts";
import { resolveWallCollision, getNearestStreet, PITCH, type Point } from "./town.ts";

export interface PlayerInput {
  /** From -1 to 1. */
  forward: number;
  /** Radians to the left, in this frame. */
  turn: number;
}

const ROUTE: Point[] = [
  [-1, 1],
  [1, -1],
  [1, -2],
  [2, -3],
  [3, -3],
  [3, 2],
  [2, 3],
  [-2, 3],
  [-2, 1],
].map(([x, z]) => ({ x: x * PITCH, z: z * PITCH }));
const TOUR_SPEED = 6;
const WALK_SPEED = 12;
const TURN_SPEED = 1.8;
const CORNER_DISTANCE = 4;
const WALL_CLEARANCE = 1.5;
const EYE_HEIGHT = 4.5;
const GAZE_DISTANCE = 40;
const OVERLOOK = { height: 60, setback: 30, orbitSpeed: 0.2 };

/** Walks the streets, by input or on a tour. While the view is frozen, its camera rises to overlook them. */
export class Player {
  readonly camera = new PerspectiveCamera(55, 1, 0.5, 420);
  /** The point on the ground that the camera looks at. */
  readonly gaze = new Vector3();
  readonly #position = { x: 0, z: 0 };
  #heading = 0;
  #nextStop = 0;
  #isOffRoute = false;
  /** The crossings that lead back to the next stop. */
  #detour: Point[] = [];
  #lift = 0;
  #orbit = 0;

  constructor() {
    this.#jumpTo(0);
  }

  /** The camera arrives at street level, even if it was lifted. */
  teleport(): void {
    this.#jumpTo((this.#nextStop + 3) % ROUTE.length);
  }

  update(seconds: number, input: PlayerInput, { tour, freeze }: Pick<Settings, "tour" | "freeze">): void {
    if (!tour) {
      this.#isOffRoute ||= input.forward !== 0;
      this.#walk(input.forward * WALK_SPEED * seconds, input.turn);
    } else if (!freeze) {
      this.#followRoute(seconds);
    }
    this.#lift = MathUtils.damp(this.#lift, freeze ? 1 : 0, 2.5, seconds);
    this.#orbit =
      freeze && tour
        ? wrapAngle(this.#orbit + OVERLOOK.orbitSpeed * seconds)
        : MathUtils.damp(this.#orbit, 0, 2.5, seconds);
    this.#updateCamera();
  }

  #jumpTo(stop: number): void {
    Object.assign(this.#position, ROUTE[stop]);
    this.#nextStop = (stop + 1) % ROUTE.length;
    this.#isOffRoute = false;
    this.#detour = [];
    this.#heading = getBearing(this.#position, this.#target);
    this.#lift = this.#orbit = 0;
    this.#updateCamera();
  }

  get #target(): Point {
    return this.#detour.at(0) ?? ROUTE[this.#nextStop];
  }

  /** No house stands between a position and its nearest crossing, and two streets lead from there to any other. */
  #planDetour(): void {
    const crossing = { x: getNearestStreet(this.#position.x), z: getNearestStreet(this.#position.z) };
    this.#detour = [crossing, { x: ROUTE[this.#nextStop].x, z: crossing.z }];
    this.#isOffRoute = false;
  }

  #followRoute(seconds: number): void {
    if (this.#isOffRoute) this.#planDetour();
    if (getDistance(this.#position, this.#target) < CORNER_DISTANCE) {
      if (this.#detour.length > 0) this.#detour.shift();
      else this.#nextStop = (this.#nextStop + 1) % ROUTE.length;
    }
    const turn = wrapAngle(getBearing(this.#position, this.#target) - this.#heading);
    this.#walk(TOUR_SPEED * seconds, turn * TURN_SPEED * seconds);
  }

  #walk(distance: number, turn: number): void {
    this.#heading += turn;
    this.#position.x += Math.sin(this.#heading) * distance;
    this.#position.z += Math.cos(this.#heading) * distance;
    resolveWallCollision(this.#position, WALL_CLEARANCE);
  }

  #updateCamera(): void {
    const { x, z } = this.#position;
    this.gaze.set(x + Math.sin(this.#heading) * GAZE_DISTANCE, 0, z + Math.cos(this.#heading) * GAZE_DISTANCE);
    const boom = GAZE_DISTANCE + OVERLOOK.setback * this.#lift;
    const angle = this.#heading + this.#orbit;
    const height = MathUtils.lerp(EYE_HEIGHT, OVERLOOK.height, this.#lift);
    this.camera.position.set(this.gaze.x - Math.sin(angle) * boom, height, this.gaze.z - Math.cos(angle) * boom);
    this.camera.lookAt(this.gaze);
  }
}
