import type { World, WorldEvent } from "../index.js";
import type { WorldBoxes } from "./world-boxes.js";
import type { ShadowLights } from "./shadow-lights.js";

/** Whatever shows or hides one of the world's objects. */
export interface Listener {
  onEvent(event: WorldEvent, isShadow: boolean): void;
}

/** What the parts of a scene culler share. */
export interface CullerContext {
  readonly world: World;
  readonly boxes: WorldBoxes;
  readonly lights: ShadowLights;
  /** By slot. Objects that the game adds to the world itself have none. */
  readonly listeners: (Listener | undefined)[];
  /** By slot: which of its listener's instances the object is. */
  readonly instances: number[];
}

export function setListener(context: CullerContext, slot: number, listener: Listener | undefined, instance = 0): void {
  while (context.listeners.length < slot) {
    context.listeners.push(undefined);
    context.instances.push(0);
  }
  context.listeners[slot] = listener;
  context.instances[slot] = instance;
}
