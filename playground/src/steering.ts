// The costly part of a walker's thinking: choosing a heading that nears its goal and avoids walls and neighbours.
import { getBearing, wrapAngle } from "./geometry.ts";
import { findObstacle, TOWN_EDGE, type Point } from "./town.ts";

export interface Mover extends Point {
  vx: number;
  vz: number;
  speed: number;
  goal: Point;
}

export const WALL_CLEARANCE = 0.4;

const CELL_SIZE = 5;
const CELLS_ACROSS = Math.ceil((2 * TOWN_EDGE) / CELL_SIZE) + 3;
const NO_INDEX = -1;
/** They reach past a right angle on each side, so that one runs along a wall that is straight ahead. */
const TURNS = Array.from({ length: 21 }, (_, i) => (i - 10) * 0.16);
const WALL_PROBE_DISTANCE = 2;
/** Greater than the cost of the widest turn. */
const WALL_COST = 10;
const LOOK_AHEAD_SECONDS = 3;
const MIN_SEPARATION = 0.9;
const STEERING_RATE = 4;

/** There is a spare cell on each side, so that every cell in use has eight neighbours. */
function getCellIndex({ x, z }: Point): number {
  return Math.floor((z + TOWN_EDGE) / CELL_SIZE + 1) * CELLS_ACROSS + Math.floor((x + TOWN_EDGE) / CELL_SIZE + 1);
}

export class Steering {
  readonly #movers: readonly Mover[];
  readonly #firstInCell = new Int32Array(CELLS_ACROSS ** 2);
  readonly #nextInCell: Int32Array;
  readonly #neighbours: Mover[] = [];
  #neighbourCount = 0;

  constructor(movers: readonly Mover[]) {
    this.#movers = movers;
    this.#nextInCell = new Int32Array(movers.length);
  }

  /** Inserts every mover into the grid cell of its current position. */
  rebuildGrid(): void {
    this.#firstInCell.fill(NO_INDEX);
    this.#movers.forEach((mover, index) => {
      const cell = getCellIndex(mover);
      this.#nextInCell[index] = this.#firstInCell[cell];
      this.#firstInCell[cell] = index;
    });
  }

  steer(mover: Mover, elapsedSeconds: number): void {
    this.#findNeighbours(mover);
    const direct = getBearing(mover, mover.goal);
    let best = direct;
    let minCost = Infinity;
    for (const turn of TURNS) {
      const heading = direct + turn;
      const sin = Math.sin(heading);
      const cos = Math.cos(heading);
      const wall = findObstacle(
        mover.x + sin * WALL_PROBE_DISTANCE,
        mover.z + cos * WALL_PROBE_DISTANCE,
        WALL_CLEARANCE,
      );
      const cost =
        turn * turn + (wall ? WALL_COST : 0) + this.#computeRisk(mover, sin * mover.speed, cos * mover.speed);
      if (cost < minCost) {
        minCost = cost;
        best = heading;
      }
    }
    // Easing by elapsed time makes a walker turn as fast in any tier. Easing the heading keeps its speed constant.
    const ease = 1 - Math.exp(-STEERING_RATE * elapsedSeconds);
    const current = Math.atan2(mover.vx, mover.vz);
    const eased = current + wrapAngle(best - current) * ease;
    mover.vx = Math.sin(eased) * mover.speed;
    mover.vz = Math.cos(eased) * mover.speed;
  }

  #findNeighbours(mover: Mover): void {
    const centreCell = getCellIndex(mover);
    this.#neighbourCount = 0;
    for (let row = centreCell - CELLS_ACROSS; row <= centreCell + CELLS_ACROSS; row += CELLS_ACROSS) {
      for (let cell = row - 1; cell <= row + 1; cell++) {
        for (let index = this.#firstInCell[cell]; index !== NO_INDEX; index = this.#nextInCell[index]) {
          if (this.#movers[index] !== mover) this.#neighbours[this.#neighbourCount++] = this.#movers[index];
        }
      }
    }
  }

  /** Grows the closer and the sooner that this velocity would pass each neighbour. */
  #computeRisk(mover: Mover, vx: number, vz: number): number {
    let risk = 0;
    for (let i = 0; i < this.#neighbourCount; i++) {
      const other = this.#neighbours[i];
      const dx = other.x - mover.x;
      const dz = other.z - mover.z;
      const closingX = vx - other.vx;
      const closingZ = vz - other.vz;
      const seconds = (dx * closingX + dz * closingZ) / (closingX ** 2 + closingZ ** 2);
      if (seconds > 0 && seconds < LOOK_AHEAD_SECONDS) {
        const gap = Math.sqrt((dx - closingX * seconds) ** 2 + (dz - closingZ * seconds) ** 2);
        risk += (2 * Math.max(0, MIN_SEPARATION - gap)) / (seconds + 0.2);
      }
    }
    return risk;
  }
}
