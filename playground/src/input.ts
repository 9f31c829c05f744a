// What the keys, and dragging on the view, ask of the player.
import { MathUtils } from "three";
import type { PlayerInput } from "./player.ts";

const KEYS = {
  forward: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
};
const KEY_RADIANS_PER_SECOND = 1.8;
const DRAG = { radiansPerWidth: Math.PI, deadPixels: 12, fullSpeedPixels: 70 };

type ReadInput = (seconds: number) => PlayerInput;

function listenToKeys(onUse: () => void): ReadInput {
  const held = new Set<string>();
  // A click or a touch also focuses a slider. It gets the arrow keys only from someone who navigates by keyboard.
  let isPointerFocus = false;
  addEventListener("pointerdown", () => (isPointerFocus = true));
  addEventListener("keydown", (event) => {
    if (event.code === "Tab") isPointerFocus = false;
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    const isForSlider =
      event.code.startsWith("Arrow") && !isPointerFocus && document.activeElement?.matches("[type=range]");
    if (isShortcut || isForSlider || !Object.values(KEYS).flat().includes(event.code)) return;
    event.preventDefault();
    held.add(event.code);
    onUse();
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
  const getKeyState = (codes: string[]): number => Number(codes.some((code) => held.has(code)));
  return (seconds) => ({
    forward: getKeyState(KEYS.forward) - getKeyState(KEYS.back),
    turn: (getKeyState(KEYS.left) - getKeyState(KEYS.right)) * KEY_RADIANS_PER_SECOND * seconds,
  });
}

/** A drag turns as it moves sideways, and walks for as long as it is held above or below its start. */
function listenToDrags(surface: HTMLElement, onUse: () => void): ReadInput {
  let drag: { pointerId: number; lastX: number; startY: number } | undefined;
  let forward = 0;
  let turn = 0;
  surface.addEventListener("pointerdown", ({ pointerId, button, clientX, clientY }) => {
    if (drag || button !== 0) return;
    surface.setPointerCapture(pointerId);
    drag = { pointerId, lastX: clientX, startY: clientY };
  });
  surface.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (drag?.pointerId !== pointerId) return;
    const rise = drag.startY - clientY;
    forward = Math.sign(rise) * MathUtils.smoothstep(Math.abs(rise), DRAG.deadPixels, DRAG.fullSpeedPixels);
    turn += ((drag.lastX - clientX) / surface.clientWidth) * DRAG.radiansPerWidth;
    drag.lastX = clientX;
    onUse();
  });
  const release = ({ pointerId }: PointerEvent): void => {
    if (drag?.pointerId !== pointerId) return;
    drag = undefined;
    forward = 0;
  };
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  return () => {
    const input = { forward, turn };
    turn = 0;
    return input;
  };
}

/** Returns a reader to call once in each frame. */
export function listenToInput(surface: HTMLElement, onUse: () => void): ReadInput {
  const readKeys = listenToKeys(onUse);
  const readDrag = listenToDrags(surface, onUse);
  return (seconds) => {
    const keys = readKeys(seconds);
    const drag = readDrag(seconds);
    return { forward: keys.forward || drag.forward, turn: keys.turn + drag.turn };
  };
}
