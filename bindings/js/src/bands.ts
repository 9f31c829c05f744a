import { at, sizeOf } from "./wasm/abi.js";
import { marshalFloats } from "./wasm/arrays.js";
import { setU32 } from "./wasm/memory.js";
import { allocateScratch } from "./wasm/scratch.js";

/** n thresholds make the bands 0 to n. Distance runs to the nearest point of an object's bounds. */
export interface Bands {
  /** Up to 126, ascending. Exactly on a threshold is the nearer band. */
  distances: ArrayLike<number>;
  /** For each threshold, how far beyond it an object must go to leave the nearer band. */
  hysteresis?: ArrayLike<number> | undefined;
  /** Hides what lies beyond the last threshold, in views with a camera or planes. */
  hideBeyondLastBand?: boolean | undefined;
}

/** @internal */
export function setBands(address: number, bands: Bands): void {
  const count = bands.distances.length;
  setU32(address + at.bands.distances, marshalFloats(bands.distances, count));
  setU32(address + at.bands.hysteresis, bands.hysteresis ? marshalFloats(bands.hysteresis, count) : 0);
  setU32(address + at.bands.count, count);
  setU32(address + at.bands.hideBeyondLastBand, bands.hideBeyondLastBand ? 1 : 0);
}

/** @internal */
export function marshalBands(bands: Bands): number {
  const address = allocateScratch(sizeOf.bands);
  setBands(address, bands);
  return address;
}
