// The switches and sliders.
import { getElement } from "./dom.ts";
import { getBandDistances, type Settings } from "./policy.ts";
import { ignoreScrollGestures } from "./slider-touch.ts";

const getInput = (id: string): HTMLInputElement => getElement(id, HTMLInputElement);

export function readSettings(): Settings {
  const cap = getInput("cap");
  return {
    heed: getInput("heed").checked,
    occlusion: getInput("occlusion").checked,
    hysteresis: getInput("hysteresis").checked,
    budget: getInput("budget").checked,
    freeze: getInput("freeze").checked,
    tour: getInput("tour").checked,
    walkerCount: getInput("crowd").valueAsNumber,
    bandScale: getInput("bands").valueAsNumber,
    capMs: cap.value === cap.max ? 0 : cap.valueAsNumber,
  };
}

function showValue(id: string, text: string): void {
  getInput(id).ariaValueText = getElement(`${id}-value`, HTMLElement).textContent = text;
}

/** Says what the sliders stand at, and disables what has no effect. */
function showSettings(): void {
  const settings = readSettings();
  showValue("crowd", `${settings.walkerCount.toLocaleString("en")} walkers`);
  showValue("bands", `${getBandDistances(settings).join(", ")} m`);
  showValue("cap", settings.capMs > 0 ? `${String(settings.capMs)} ms to think` : "None");
  for (const id of ["occlusion", "hysteresis", "budget", "bands"]) getInput(id).disabled = !settings.heed;
  getInput("cap").disabled = !settings.heed || !settings.budget;
}

export function listenToSettings(apply: (settings: Settings) => void): void {
  showSettings();
  document.querySelectorAll<HTMLInputElement>("[type=range]").forEach(ignoreScrollGestures);
  addEventListener("input", ({ target }) => {
    showSettings();
    // A new crowd takes a while to make, so it waits until its slider is let go.
    if (target !== getInput("crowd")) apply(readSettings());
  });
  getInput("crowd").addEventListener("change", () => apply(readSettings()));
}

export function endTour(): void {
  if (getInput("tour").checked) getInput("tour").click();
}
