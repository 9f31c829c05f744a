// The plan of the town, in metres: square blocks between streets that cross at multiples of PITCH.
import { createRng } from "./random.ts";

export interface Point {
  x: number;
  z: number;
}

export interface Block extends Point {
  kind: "houses" | "park" | "square";
}

export interface House extends Point {
  width: number;
  depth: number;
  height: number;
}

export const PITCH = 36;
export const BLOCK_SIZE = 24;
export const STREET_WIDTH = PITCH - BLOCK_SIZE;
export const STOREY_HEIGHT = 3;

const KINDS: Record<string, Block["kind"]> = { "#": "houses", p: "park", ".": "square" };
const PLAN = ["########", "#p###.##", "######p#", "###..###", "#.#..p##", "########", "##p###.#", "########"];

/** From the centre to the middle of the outermost street. */
export const TOWN_HALF_SIZE = (PLAN.length * PITCH) / 2;
export const TOWN_EDGE = TOWN_HALF_SIZE + STREET_WIDTH / 2;

const getBlockCentre = (index: number): number => (index + 0.5) * PITCH - TOWN_HALF_SIZE;
const getBlockIndex = (position: number): number => Math.floor((position + TOWN_HALF_SIZE) / PITCH);
const clamp = (value: number, range: number): number => Math.max(-range, Math.min(range, value));

export const getNearestStreet = (position: number): number => Math.round(position / PITCH) * PITCH;

export const blocks: Block[] = PLAN.flatMap((line, row) =>
  Array.from(line, (symbol, column) => ({ x: getBlockCentre(column), z: getBlockCentre(row), kind: KINDS[symbol] })),
);

export function getBlock(x: number, z: number): Block | undefined {
  const isInTown = Math.abs(x) < TOWN_HALF_SIZE && Math.abs(z) < TOWN_HALF_SIZE;
  return isInTown ? blocks[getBlockIndex(z) * PLAN.length + getBlockIndex(x)] : undefined;
}

/** Returns the block of houses or the park that is within `clearance` of a position, if there is one. */
export function findObstacle(x: number, z: number, clearance: number): Block | undefined {
  const block = getBlock(x, z);
  if (!block || block.kind === "square") return undefined;
  return Math.max(Math.abs(x - block.x), Math.abs(z - block.z)) < BLOCK_SIZE / 2 + clearance ? block : undefined;
}

/** Moves a point to the nearest street or square, `clearance` from any wall. */
export function resolveWallCollision(point: Point, clearance: number): void {
  point.x = clamp(point.x, TOWN_EDGE);
  point.z = clamp(point.z, TOWN_EDGE);
  const block = findObstacle(point.x, point.z, clearance);
  if (!block) return;
  const range = BLOCK_SIZE / 2 + clearance;
  const dx = point.x - block.x;
  const dz = point.z - block.z;
  if (Math.abs(dx) > Math.abs(dz)) {
    point.x = block.x + (dx < 0 ? -range : range);
  } else {
    point.z = block.z + (dz < 0 ? -range : range);
  }
}

const random = createRng(7);

/** Four houses of unequal size fill a block. */
function createHouses(block: Block): House[] {
  const split = (): number[] => {
    const first = 9 + 3 * Math.floor(random() * 3);
    return [first, BLOCK_SIZE - first];
  };
  const offset = (size: number, side: number): number => ((side === 0 ? -1 : 1) * (BLOCK_SIZE - size)) / 2;
  return split().flatMap((width, column) =>
    split().map((depth, row) => ({
      x: block.x + offset(width, column),
      z: block.z + offset(depth, row),
      width,
      depth,
      height: STOREY_HEIGHT * (2 + Math.floor(random() * 4)),
    })),
  );
}

function createTrees(block: Block): Point[] {
  const offsets = [-8, 0, 8];
  return offsets.flatMap((dx) =>
    offsets.map((dz) => ({ x: block.x + dx + random() * 4 - 2, z: block.z + dz + random() * 4 - 2 })),
  );
}

export const houses = blocks.filter(({ kind }) => kind === "houses").flatMap(createHouses);
export const trees = blocks.filter(({ kind }) => kind === "park").flatMap(createTrees);
