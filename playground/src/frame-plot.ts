import { resetCanvas } from "./canvas.ts";

/** In the order that they run and stack. */
export const PHASES = [
  { name: "Move", colour: "#8fbf5a" },
  { name: "heed", colour: "#e8edf5" },
  { name: "Think", colour: "#d678e8" },
  { name: "Draw", colour: "#4a94d8" },
];

const FRAME_COUNT = 180;
const SCALE_STEP_MS = 10;
const LABEL_WIDTH = 42;

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** The time that each phase of recent frames took, as stacked bars. */
export class FramePlot {
  readonly #frames: number[][] = [];

  add(phaseMs: number[]): void {
    if (this.#frames.push(phaseMs) > FRAME_COUNT) this.#frames.shift();
  }

  draw(canvas: HTMLCanvasElement): void {
    const { context, width, height } = resetCanvas(canvas);
    const topMs = this.#getTopMs();
    const barWidth = (width - LABEL_WIDTH) / FRAME_COUNT;
    const getBarHeight = (ms: number): number => (ms / topMs) * height;
    PHASES.forEach(({ colour }, phase) => {
      context.beginPath();
      this.#frames.forEach((frame, index) => {
        const x = width - (this.#frames.length - index) * barWidth;
        context.rect(x, height - getBarHeight(sum(frame.slice(0, phase))), barWidth, -getBarHeight(frame[phase]));
      });
      context.fillStyle = colour;
      context.fill();
    });
    context.font = "11px system-ui, sans-serif";
    context.textBaseline = "top";
    for (const ms of [topMs, topMs / 2]) {
      context.fillStyle = "#ffffff28";
      context.fillRect(0, height - getBarHeight(ms), width, 1);
      context.fillStyle = "#9aa7ba";
      context.fillText(`${String(ms)} ms`, 0, height - getBarHeight(ms) + 3);
    }
  }

  /** Leaves out the slowest tenth, so that one hitch does not flatten the plot. */
  #getTopMs(): number {
    const totals = this.#frames.map(sum).sort((a, b) => a - b);
    const highMs = totals.at(Math.floor(totals.length * 0.9)) ?? 0;
    return Math.max(2, Math.ceil((highMs * 1.2) / SCALE_STEP_MS)) * SCALE_STEP_MS;
  }
}
