// The legend and the figures under the views.
import type { Comparison, Timing } from "./comparison.ts";
import { getElement } from "./dom.ts";
import { PHASES, sum } from "./frame-plot.ts";
import { TIERS } from "./tiers.ts";
import type { Counts } from "./strategy.ts";

const COUNT_LABELS = [
  ["walkersDrawn", "Walkers drawn"],
  ["housesDrawn", "Houses drawn"],
  ["ticks", "Walkers thinking"],
  ["deferred", "Put off by the cap"],
  ["overCap", "Overdue, run over the cap"],
  ["flickers", "Tier flickers a second"],
] as const;

const countFormat = new Intl.NumberFormat("en");

/** Returns the element for the row's value. */
function addRow(listId: string, label: string, colour?: string): HTMLElement {
  const row = getElement(listId, HTMLDListElement).appendChild(document.createElement("div"));
  const term = row.appendChild(document.createElement("dt"));
  if (colour) term.appendChild(document.createElement("i")).style.background = colour;
  term.append(label);
  return row.appendChild(document.createElement("dd"));
}

function describe(timing: Timing | undefined, otherwise: string): string {
  if (!timing) return otherwise;
  return `${sum(timing.phaseMs).toFixed(1)} ms · ${(1000 / timing.intervalMs).toFixed(0)} fps`;
}

export class Readouts {
  readonly #tiers = TIERS.map(({ name, period, colour }) => addRow("legend", `${name}, ${period}`, colour));
  readonly #counts = COUNT_LABELS.map(([, label]) => addRow("counts", label));
  readonly #times = PHASES.map(({ name, colour }) => addRow("times", name, colour));
  readonly #withHeed = addRow("totals", "With heed");
  readonly #withoutHeed = addRow("totals", "Without heed");

  showCounts(counts: Counts): void {
    this.#tiers.forEach((cell, tier) => (cell.textContent = countFormat.format(counts.byTier[tier])));
    COUNT_LABELS.forEach(([key], row) => (this.#counts[row].textContent = countFormat.format(counts[key])));
  }

  showTimes({ withHeed, withoutHeed }: Comparison, hasHeed: boolean): void {
    const current = hasHeed ? withHeed : withoutHeed;
    this.#times.forEach(
      (cell, phase) => (cell.textContent = current ? `${current.phaseMs[phase].toFixed(1)} ms` : "…"),
    );
    this.#withHeed.textContent = describe(withHeed, hasHeed ? "…" : "Switch heed on to see");
    this.#withoutHeed.textContent = describe(withoutHeed, hasHeed ? "Switch heed off to see" : "…");
  }
}
