import type { Id, IdCodec } from "./ids.js";
import { getVec3, setVec3, type Vec3 } from "./shapes.js";
import { getAxis, setAxis, type Axis } from "./view.js";
import { at, sizeOf } from "./wasm/abi.js";
import { wasm } from "./wasm/instance.js";
import { getF32, getU32, getMemoryViews, setU32 } from "./wasm/memory.js";
import { requireUint32 } from "./wasm/numbers.js";
import { allocateScratch } from "./wasm/scratch.js";

/** A client's point of view. Its range is the world's last threshold. */
export interface Observer {
  /** An object whose centre and instance it follows, or 0. Once that is removed, the observer stays where it was. */
  target?: Id;
  /** Where it stands if it has no target. The default is the origin. */
  position?: Vec3;
  /** A mask of the layers that it can be near. The default is all. */
  layers?: number;
  /** Multiplies distances, so 0.5 doubles its range. The default is 1. */
  distanceScale?: number;
  /** An axis that its distances leave out. */
  ignoreAxis?: Axis;
  /** Whether the world's budgets go by it. The default is true, and false suits a spectator. */
  countsForBudgets?: boolean;
  /** The instance that it is in if it has no target. The default is 0. See `Interest.setInstance`. */
  instance?: number;
  /** Limits the objects in range to the nearest so many. Pins and links can add more. The default of 0 is no limit. */
  maxObjects?: number;
}

/** @internal */
export function marshalObserver(observer: Observer, objectIds: IdCodec): number {
  const address = allocateScratch(sizeOf.observer);
  wasm.heed_observer_init(address, sizeOf.observer);
  if (observer.target !== undefined) objectIds.set(address + at.observer.target, observer.target);
  if (observer.position) setVec3(address + at.observer.position, observer.position);
  if (observer.layers !== undefined) setU32(address + at.observer.layers, observer.layers);
  // Written as a view's fractions are, so that engines do not box it.
  if ("distanceScale" in observer && observer.distanceScale !== undefined) {
    getMemoryViews().f32[(address + at.observer.distanceScale) >> 2] = observer.distanceScale;
  }
  if (observer.ignoreAxis) setAxis(address + at.observer.ignoreAxis, observer.ignoreAxis);
  setU32(address + at.observer.countsForBudgets, (observer.countsForBudgets ?? true) ? 1 : 0);
  setU32(address + at.observer.instance, requireUint32(observer.instance ?? 0, "instance"));
  setU32(address + at.observer.maxObjects, requireUint32(observer.maxObjects ?? 0, "maxObjects"));
  return address;
}

/** @internal */
export function getObserver(address: number, objectIds: IdCodec): Required<Observer> {
  return {
    target: objectIds.get(address + at.observer.target),
    position: getVec3(address + at.observer.position),
    layers: getU32(address + at.observer.layers),
    distanceScale: getF32(address + at.observer.distanceScale),
    ignoreAxis: getAxis(address + at.observer.ignoreAxis),
    countsForBudgets: getU32(address + at.observer.countsForBudgets) !== 0,
    instance: getU32(address + at.observer.instance),
    maxObjects: getU32(address + at.observer.maxObjects),
  };
}
