// Serves the built page, and drives it in Chromium as a user would.
import assert from "node:assert/strict";
import { after } from "node:test";
import type { Page } from "playwright-core";
import { preview } from "vite";
import { context } from "./browser.ts";
import { spyOnDrawing } from "./probes.ts";

const server = await preview({ logLevel: "warn", preview: { host: "127.0.0.1", port: 0 } });
const address = server.resolvedUrls?.local[0] ?? assert.fail("the server has no address");
after(() => server.close());

/** By label. */
export type DisplayedCounts = Record<string, number>;

/** Fails if the page logs an error, or asks for anything from elsewhere. */
export async function withPage<Result>(
  use: (page: Page) => Promise<Result>,
  { width = 800, query = "?manual", hasPixels = false } = {},
): Promise<Result> {
  const page = await context.newPage();
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(message.text());
  });
  page.on("request", (request) => {
    if (!request.url().startsWith(address)) problems.push(`a request for ${request.url()}`);
  });
  try {
    await page.setViewportSize({ width, height: 640 });
    await page.addInitScript(spyOnDrawing, hasPixels);
    await page.goto(address + query);
    await page.getByRole("status").filter({ hasNotText: "Loading" }).waitFor();
    assert.deepEqual(problems, []);
    const result = await use(page);
    assert.deepEqual(problems, []);
    return result;
  } finally {
    await page.close();
  }
}

/** Runs frames, and reads the legend and the counts. */
export async function step(page: Page, frames: number, frameMs?: number): Promise<DisplayedCounts> {
  await page.evaluate((args) => window.manual.step(args.frames, args.frameMs), { frames, frameMs });
  const rows = await page
    .locator("#legend div, #counts div")
    .evaluateAll((all) => all.map((row) => [row.children[0].textContent, row.children[1].textContent]));
  return Object.fromEntries(rows.map(([label, value]) => [label, Number.parseInt(value.replaceAll(",", ""))]));
}

type SendTouch = (
  type: "touchStart" | "touchMove" | "touchEnd",
  ...points: { x: number; y: number }[]
) => Promise<void>;

/** Returns a function that sends one finger's events through Chromium's gesture recognition. */
export async function connectTouchscreen(page: Page): Promise<SendTouch> {
  const session = await context.newCDPSession(page);
  return async (type, ...touchPoints) => {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    // Chromium delivers moves with its next frame.
    await page.evaluate(() => new Promise(requestAnimationFrame));
  };
}

/** Runs a frame and counts a canvas's colours at once, before WebGL discards the image. */
export function countColours(page: Page, id: string): Promise<number> {
  return page.locator(`#${id}`).evaluate((canvas: HTMLCanvasElement) => {
    window.manual.step(1);
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy?.drawImage(canvas, 0, 0);
    const pixels = copy?.getImageData(0, 0, canvas.width, canvas.height).data.buffer ?? new ArrayBuffer(0);
    return new Set(new Uint32Array(pixels)).size;
  });
}
