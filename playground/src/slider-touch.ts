// A browser moves a slider as soon as a finger touches it, before it knows whether the gesture is a scroll.

const MIN_DRAG_PIXELS = 6;

/** Withholds a touch's changes to `slider` until the gesture proves to be a horizontal drag or a tap. */
export function ignoreScrollGestures(slider: HTMLInputElement): void {
  let gesture: { startX: number; startY: number; startValue: string; pendingValue: string } | undefined;
  const acceptGesture = (): void => {
    if (!gesture) return;
    slider.value = gesture.pendingValue;
    gesture = undefined;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  slider.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
    if (pointerType !== "touch") return;
    gesture = { startX: clientX, startY: clientY, startValue: slider.value, pendingValue: slider.value };
  });
  slider.addEventListener("input", (event) => {
    if (!gesture) return;
    gesture.pendingValue = slider.value;
    slider.value = gesture.startValue;
    event.stopPropagation();
  });
  slider.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!gesture) return;
    const minDistance = Math.max(MIN_DRAG_PIXELS, Math.abs(clientY - gesture.startY));
    if (Math.abs(clientX - gesture.startX) > minDistance) acceptGesture();
  });
  // A scroll cancels the pointer, so it has no pointerup. Its touch events continue.
  slider.addEventListener("pointerup", acceptGesture);
  for (const type of ["touchend", "touchcancel"]) slider.addEventListener(type, () => (gesture = undefined));
}
