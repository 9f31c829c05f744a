import { after } from "node:test";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
after(() => browser.close());

// One context shares compiled shaders between page loads.
export const context = await browser.newContext({ hasTouch: true });
context.setDefaultTimeout(120_000);
