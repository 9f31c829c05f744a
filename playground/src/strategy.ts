import type { Camera, Group, Vector2 } from "three";
import type { Settings } from "./policy.ts";

export interface Counts {
  walkersDrawn: number;
  housesDrawn: number;
  ticks: number;
  deferred: number;
  /** Ticks in excess of the cap, for walkers that have reached their longest wait. */
  overCap: number;
  flickers: number;
  byTier: number[];
}

/** A strategy that decides what is drawn and who thinks: with heed, or without. */
export interface Strategy {
  /** The houses, trees and walkers to render. */
  readonly root: Group;
  /** Indices into the town's houses. */
  readonly drawnHouses: Iterable<number>;
  configure(settings: Settings): void;
  /** Says that the next frame does not follow from the last. */
  cut(): void;
  /** Decides this frame, for a camera and the size of its drawing buffer. */
  plan(frameMs: number, camera: Camera, resolution: Vector2): void;
  think(frameMs: number): void;
  /** Returns a test of whether the walker with an index is drawn in this frame. */
  getVisibility(): (walker: number) => boolean;
  getCounts(): Counts;
  dispose(): void;
}
