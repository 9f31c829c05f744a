import type { Point } from "./town.ts";

export function getDistance(a: Point, b: Point): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.z - b.z) ** 2);
}

/** Returns the heading from `origin` to `target` in radians: 0 along +z, and π/2 along +x. */
export function getBearing(origin: Point, target: Point): number {
  return Math.atan2(target.x - origin.x, target.z - origin.z);
}

/** Returns the equivalent angle from -π to π. */
export function wrapAngle(angle: number): number {
  return Math.atan2(Math.sin(angle), Math.cos(angle));
}
