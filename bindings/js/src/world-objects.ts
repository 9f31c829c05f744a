// The properties of a world's objects.
import { getBox, getSphere, type Bounds } from "./shapes.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { wasm } from "./wasm/instance.js";
import { getF32, getU32, getU64, setF32, setU32 } from "./wasm/memory.js";
import { allocateScratch } from "./wasm/scratch.js";

/** Both are false by default. */
export interface ObjectFlags {
  /** A hint that it will seldom move, which lets it join the tree at once. */
  isStatic?: boolean | undefined;
  /** Visible in every view that sees one of its layers. Its band is as usual. */
  isAlwaysVisible?: boolean | undefined;
}

/** How to add objects. `UserData` is a number for one object, and may be an array for many. */
export interface ObjectOptions<UserData = number> extends ObjectFlags {
  /** A mask. A view that sees none of these has the object hidden and beyond the last band. The default is 1. */
  layers?: number | undefined;
  /** Multiplies its distances: below 1 for something that matters from afar. The default is 1. */
  distanceScale?: number | undefined;
  /** A safe integer of 0 or more, which comes back in events, queries and ticks. */
  userData?: UserData | undefined;
}

/** An object as it is now. */
export interface WorldObject {
  bounds: Bounds;
  layers: number;
  distanceScale: number;
  userData: number;
  isStatic: boolean;
  isAlwaysVisible: boolean;
}

/** @internal */
export function getFlagBits({ isStatic, isAlwaysVisible }: ObjectFlags): number {
  return (isStatic ? C.OBJECT_STATIC : 0) | (isAlwaysVisible ? C.OBJECT_ALWAYS_VISIBLE : 0);
}

/** @internal Leaves out the user data. */
export function marshalObjectDef(options: ObjectOptions<unknown>): number {
  const def = allocateScratch(sizeOf.objectDef);
  wasm.heed_object_def_init(def, sizeOf.objectDef);
  setU32(def + at.objectDef.flags, getFlagBits(options));
  if (options.layers !== undefined) setU32(def + at.objectDef.layers, options.layers);
  if (options.distanceScale !== undefined) setF32(def + at.objectDef.distanceScale, options.distanceScale);
  return def;
}

/** @internal */
export function getObject(address: number): WorldObject {
  const flags = getU32(address + at.object.flags);
  return {
    bounds: getU32(address + at.object.isBox) ? getBox(address + at.object.box) : getSphere(address + at.object.sphere),
    layers: getU32(address + at.object.layers),
    distanceScale: getF32(address + at.object.distanceScale),
    userData: getU64(address + at.object.userData),
    isStatic: (flags & C.OBJECT_STATIC) !== 0,
    isAlwaysVisible: (flags & C.OBJECT_ALWAYS_VISIBLE) !== 0,
  };
}
