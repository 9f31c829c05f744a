import { init } from "heed";
import { Comparison } from "./comparison.ts";
import { endTour, listenToSettings, readSettings } from "./controls.ts";
import { getElement } from "./dom.ts";
import { FramePlot } from "./frame-plot.ts";
import { Game } from "./game.ts";
import { listenToInput } from "./input.ts";
import { drawMap, writeMapKey } from "./map-view.ts";
import { PlayerView } from "./player-view.ts";
import { Readouts } from "./readouts.ts";

declare global {
  interface Window {
    /** With `?manual` in the address, only `step` advances time. It draws the last of its frames. */
    manual: { game: Game; step: (count: number, frameMs?: number) => void };
  }
}

type RunFrame = (intervalMs: number, isDrawn: boolean) => void;

const FIXED_FRAME_MS = 1000 / 60;
/** A tab that was in the background must not send walkers through walls. */
const MAX_FRAME_MS = 100;

function measureMs(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function connectPage(game: Game): RunFrame {
  const canvas = getElement("view", HTMLCanvasElement);
  const view = new PlayerView(canvas, game);
  const plot = new FramePlot();
  const comparison = new Comparison();
  const readouts = new Readouts();
  const readInput = listenToInput(canvas, endTour);
  listenToSettings((settings) => (game.settings = settings));
  getElement("teleport", HTMLButtonElement).addEventListener("click", () => game.teleport());
  writeMapKey(getElement("key", HTMLUListElement));

  return (intervalMs, isDrawn) => {
    const frameMs = Math.min(intervalMs, MAX_FRAME_MS);
    view.fit();
    const phaseMs = [
      measureMs(() => game.move(frameMs, readInput(frameMs / 1000))),
      measureMs(() => game.strategy.plan(frameMs, game.eye, game.resolution)),
      measureMs(() => game.strategy.think(frameMs)),
      isDrawn ? measureMs(() => view.draw()) : 0,
    ];
    plot.add(phaseMs);
    comparison.add({ phaseMs, intervalMs }, game.settings);
    // The map and the figures are no part of the game, so they are not timed.
    if (isDrawn) {
      drawMap(getElement("map", HTMLCanvasElement), game);
      plot.draw(getElement("plot", HTMLCanvasElement));
      readouts.showCounts(game.strategy.getCounts());
      readouts.showTimes(comparison, game.settings.heed);
    }
  };
}

function runByClock(runFrame: RunFrame, lastMs?: number): void {
  requestAnimationFrame((nowMs) => {
    runFrame(nowMs - (lastMs ?? nowMs), true);
    runByClock(runFrame, nowMs);
  });
}

const status = getElement("status", HTMLParagraphElement);
try {
  await init();
  const game = new Game(readSettings());
  const runFrame = connectPage(game);
  status.textContent = "heed decides who is drawn, and who thinks in each frame. Switch it off to compare.";
  if (new URLSearchParams(location.search).has("manual")) {
    const step = (count: number, frameMs = FIXED_FRAME_MS): void => {
      for (let frame = 1; frame <= count; frame++) runFrame(frameMs, frame === count);
    };
    window.manual = { game, step };
  } else {
    runByClock(runFrame);
  }
} catch (error) {
  status.textContent = `The playground needs WebGL 2 and WebAssembly SIMD, and could not start. ${String(error)}`;
  throw error;
}
