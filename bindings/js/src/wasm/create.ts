import { HeedError } from "../error.js";
import { C } from "./abi.js";
import { wasm } from "./instance.js";
import { getI32 } from "./memory.js";
import { beginCall, allocateScratch } from "./scratch.js";

type Kind =
  | "group"
  | "world"
  | "scene"
  | "depth_buffer"
  | "scheduler"
  | "queue"
  | "budget"
  | "draw_list"
  | "interest"
  | "throttle";

/** Creates a C object from its default def, as `edit` changes it, and returns its address. `args` is for errors. */
export function create(kind: Kind, defBytes: number, edit?: (def: number) => void, args?: object): number {
  beginCall();
  const def = allocateScratch(defBytes);
  const handle = allocateScratch(4);
  wasm[`heed_${kind}_def_init`](def, defBytes);
  edit?.(def);
  const result = wasm[`heed_${kind}_create`](def, handle);
  if (result !== C.OK) throw new HeedError(result, args);
  return getI32(handle);
}
