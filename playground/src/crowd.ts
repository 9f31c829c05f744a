// The walkers. Each drifts along its velocity in every frame, and steers only when it ticks.
import { getDistance } from "./geometry.ts";
import { pick, createRng } from "./random.ts";
import { Steering, WALL_CLEARANCE, type Mover } from "./steering.ts";
import { REMOTE } from "./tiers.ts";
import {
  getBlock,
  resolveWallCollision,
  getNearestStreet,
  PITCH,
  STREET_WIDTH,
  TOWN_HALF_SIZE,
  type Point,
} from "./town.ts";

export interface Walker extends Mover {
  tier: number;
}

const ARRIVAL_DISTANCE = 2;
const STEPS = [-PITCH, 0, PITCH];

/**
 * A collision turns the walker along the wall at full speed, so it needs no tick to get free. Goals are on crossings,
 * which no wall spans, so the goal's side always leads round a corner.
 */
function moveWalker(walker: Walker, seconds: number): void {
  const x = (walker.x += walker.vx * seconds);
  const z = (walker.z += walker.vz * seconds);
  resolveWallCollision(walker, WALL_CLEARANCE);
  if (walker.x !== x) {
    walker.vx = 0;
    walker.vz = walker.goal.z < walker.z ? -walker.speed : walker.speed;
  } else if (walker.z !== z) {
    walker.vx = walker.goal.x < walker.x ? -walker.speed : walker.speed;
    walker.vz = 0;
  }
}

export class Crowd {
  readonly #random = createRng(11);
  readonly walkers: Walker[];
  readonly #steering: Steering;

  constructor(count: number) {
    this.walkers = Array.from({ length: count }, () => this.#spawn());
    this.#steering = new Steering(this.walkers);
  }

  move(seconds: number): void {
    for (const walker of this.walkers) moveWalker(walker, seconds);
    this.#steering.rebuildGrid();
  }

  think(index: number, elapsedSeconds: number): void {
    const walker = this.walkers[index];
    // One who seldom thinks would otherwise stride past the goal, back and forth.
    const range = Math.max(ARRIVAL_DISTANCE, walker.speed * elapsedSeconds);
    if (getDistance(walker, walker.goal) < range) {
      walker.goal = this.#pickNextGoal(walker.goal);
    }
    this.#steering.steer(walker, elapsedSeconds);
  }

  #spawn(): Walker {
    const [start, goal] = this.#pickSegment();
    const dx = goal.x - start.x;
    const dz = goal.z - start.z;
    const progress = this.#random();
    const speed = 1.1 + this.#random() * 0.8;
    const pace = speed / Math.hypot(dx, dz);
    const x = start.x + dx * progress;
    const z = start.z + dz * progress;
    return { x, z, vx: dx * pace, vz: dz * pace, speed, goal, tier: REMOTE };
  }

  /** Every leg is as likely, as it is after long wandering, so the crowd starts out spread as it will stay. */
  #pickSegment(): [Point, Point] {
    const pickStreet = (): number => getNearestStreet((this.#random() - 0.5) * (2 * TOWN_HALF_SIZE + PITCH));
    for (;;) {
      const start = this.#pickPointOnCrossing(pickStreet(), pickStreet());
      const goal = this.#tryDirection(start);
      if (goal) return [start, goal];
    }
  }

  #pickNextGoal(from: Point): Point {
    for (;;) {
      const goal = this.#tryDirection(from);
      if (goal) return goal;
    }
  }

  /** The next crossing in a random direction, if a street or a square leads there. */
  #tryDirection(from: Point): Point | undefined {
    const dx = pick(this.#random, STEPS);
    const dz = pick(this.#random, STEPS);
    const x = getNearestStreet(from.x) + dx;
    const z = getNearestStreet(from.z) + dz;
    const isOpen = dx !== 0 && dz !== 0 ? getBlock(x - dx / 2, z - dz / 2)?.kind === "square" : dx !== dz;
    const isInTown = Math.abs(x) <= TOWN_HALF_SIZE && Math.abs(z) <= TOWN_HALF_SIZE;
    return isOpen && isInTown ? this.#pickPointOnCrossing(x, z) : undefined;
  }

  #pickPointOnCrossing(x: number, z: number): Point {
    const width = STREET_WIDTH - 2 * WALL_CLEARANCE;
    return { x: x + (this.#random() - 0.5) * width, z: z + (this.#random() - 0.5) * width };
  }
}
