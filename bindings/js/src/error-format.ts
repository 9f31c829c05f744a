// Selects and formats the values in an error's message. It runs only after a call has been rejected.

import type { ErrorCode } from "./error.js";

const MAX_DEPTH = 4;
const MAX_ARRAY_LENGTH = 128;

/** By error, the names of the arguments and fields that can cause it. */
const FIELD_NAMES: Partial<Record<ErrorCode, string[]>> = {
  OUT_OF_MEMORY: ["bytes"],
  UNKNOWN_OPTION: ["depth", "counts", "occlusionMode", "ignoreAxis", "front", "preset"],
  INVERTED_BOUNDS: ["bounds", "box"],
  ZERO_DIRECTION: ["position", "target", "right", "up", "forward", "lightDirection"],
  PARALLEL_UP: ["position", "target", "up"],
  LENS_AXES: ["right", "up", "forward"],
  FIELD_OF_VIEW: ["fovY", "aspect", "tanLeft", "tanRight", "tanBottom", "tanTop"],
  CLIP_DISTANCES: ["near", "far"],
  EMPTY_MATRIX: ["viewProjection"],
  UNBOUNDED_FRUSTUM: ["far", "viewProjection"],
  TOO_MANY_PLANES: ["planeCount"],
  MARGIN: ["margin"],
  DISTANCE_SCALE: ["distanceScale", "scale"],
  TOO_MANY_THRESHOLDS: ["distances", "bandCount"],
  THRESHOLD_ORDER: ["distances"],
  HYSTERESIS: ["hysteresis"],
  BAND_RANGE: ["minBand", "maxBand"],
  INDEX_OUT_OF_RANGE: ["index", "first", "count", "tier"],
  TOO_MANY_OBJECTS: ["count", "first", "firstRow", "capacity", "sphereCapacity", "boxCapacity"],
  NO_SUCH_OBJECT: ["id", "ids", "other", "target", "children", "proxy"],
  NO_SUCH_VIEW: ["view", "detailView"],
  NO_VIEW_EVENTS: ["view"],
  TWO_PERIODS: ["everyFrames", "everyMs"],
  TIME_TOO_LONG: ["everyMs", "frameMs", "gameMs", "realMs", "workMs", "maxMs", "tickCostMs"],
  STRETCH: ["maxStretch"],
  NO_SUCH_TASK: ["tasks"],
  NO_SUCH_ITEM: ["item", "items"],
  NO_SUCH_CHANNEL: ["channel", "channelMask"],
  CHANNEL_NAME: ["name"],
  TIER_COUNT: ["tiers"],
  LAST_TIER_CAPPED: ["maxMembers"],
  INCUMBENT_BIAS: ["incumbentBias"],
  DEMOTION_WAIT: ["maxDemotionWait"],
  CHANNEL_ORDER: ["ticksWith", "runsWith"],
  NOT_A_MEMBER: ["id", "ids", "leader"],
  ALREADY_A_MEMBER: ["ids"],
  LEADER_CYCLE: ["ids", "leader"],
  RESOLUTION: ["resolution"],
  NO_SUCH_MESH: ["mesh"],
  NO_SUCH_OCCLUDER: ["occluders"],
  NOT_AFFINE: ["transform"],
  ROW_SHAPE: ["id"],
  NO_SUCH_OBSERVER: ["observer"],
  TOO_MANY_OBSERVERS: ["observerCapacity"],
  WEIGHT: ["weight"],
  DETAIL_BIAS: ["detailBias"],
  TOO_MANY_TABLES: ["tableCount"],
  SWITCH_SIZE: ["switchSize"],
  PROXY_CYCLE: ["proxy", "children"],
  LIGHT_RANGE: ["range", "softness"],
  LIGHT_DIRECTION: ["light"],
};

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function isArray(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** @internal */
export function formatValue(value: unknown, depth = 0): string {
  if (!isObject(value)) {
    return typeof value === "string" ? JSON.stringify(value) : String(value);
  }
  if (depth === MAX_DEPTH) {
    return "…";
  }
  if (isArray(value)) {
    if (value.length > MAX_ARRAY_LENGTH) return `an array of length ${String(value.length)}`;
    return `[${Array.from(value, (item) => formatValue(item, depth + 1)).join(", ")}]`;
  }
  const fields = Object.entries(value).map(([name, field]) => `${name}: ${formatValue(field, depth + 1)}`);
  return `{ ${fields.join(", ")} }`;
}

/** The names are those of the fields in which Infinity is valid. */
function isInvalidFloat(path: string, value: unknown): boolean {
  if (typeof value !== "number") {
    return false;
  }
  const float = Math.fround(value);
  return !Number.isFinite(float) && !(float === Infinity && /\b(far|range|distances\[\d+\])$/.test(path));
}

/** @internal Returns "path = value" for each of `args`, and each of their fields, that `code` concerns. */
export function formatArguments(code: ErrorCode, args: object): string {
  const names = FIELD_NAMES[code] ?? [];
  const descriptions: string[] = [];
  const visit = (name: string, path: string, value: unknown, depth: number): void => {
    const isMatch = code === "NOT_FINITE" ? isInvalidFloat(path, value) : names.includes(name);
    if (isMatch && value !== undefined) {
      descriptions.push(`${path} = ${formatValue(value)}`);
    } else if (isObject(value) && depth < MAX_DEPTH && !(isArray(value) && value.length > MAX_ARRAY_LENGTH)) {
      for (const [key, field] of Object.entries(value)) {
        visit(key, isArray(value) ? `${path}[${key}]` : `${path}.${key}`, field, depth + 1);
      }
    }
  };
  for (const [name, value] of Object.entries(args)) {
    visit(name, name, value, 0);
  }
  return descriptions.join(", ");
}
