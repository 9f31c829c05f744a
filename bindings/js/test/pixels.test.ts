// HEED_SEEDS is the number of scenes. HEED_THREE names the directory of another version of three.js.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import type { RunScenes } from "./differential/page.ts";

const { CHROMIUM, HEED_SEEDS = "4", HEED_THREE } = process.env;
const seeds = Array.from({ length: Number(HEED_SEEDS) }, (_, i) => i + 1);

const alias = HEED_THREE && {
  three: `${HEED_THREE}/build/three.module.js`,
  "three/webgpu": `${HEED_THREE}/build/three.webgpu.js`,
  "three/tsl": `${HEED_THREE}/build/three.tsl.js`,
  "three/addons": `${HEED_THREE}/examples/jsm`,
};
const entryPoints = [fileURLToPath(new URL("differential/page.ts", import.meta.url))];
const { outputFiles } = await build({ entryPoints, alias: alias || {}, bundle: true, format: "esm", write: false });
const files: Record<string, { body?: string; contentType?: string; path?: string } | undefined> = {
  "/": { body: '<script type="module" src="page.js"></script>', contentType: "text/html" },
  "/page.js": { body: outputFiles[0].text, contentType: "text/javascript" },
  "/heed.wasm": { path: fileURLToPath(import.meta.resolve("heed/heed.wasm")) },
};

const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
  ],
});
after(() => browser.close());
const page = await browser.newPage();
// Every request is answered here, so there is no server.
await page.route("**", (route) => route.fulfill(files[new URL(route.request().url()).pathname] ?? { status: 404 }));
await page.goto("http://localhost/");
await page.waitForFunction(() => "runScenes" in globalThis);

const runScenes: RunScenes = (...args) =>
  page.evaluate((args) => (globalThis as unknown as { runScenes: RunScenes }).runScenes(...args), args);

for (const kind of ["WebGLRenderer", "WebGPURenderer", "WebGPURenderer on WebGL"] as const) {
  test(`attach changes no pixel, matrix or raycast under ${kind}, and saves work`, async (t) => {
    const result = await runScenes(kind, "attach", seeds);
    const { baseline, withHeed, colours, staticCount, culledInstanceCount } = result;
    t.diagnostic(JSON.stringify(result));
    assert.ok(colours > 30, "the images are blank");
    assert.ok(withHeed.visitedCount < baseline.visitedCount / 2, "too little traversal was skipped");
    assert.ok(withHeed.multiplyCount < baseline.multiplyCount / 2, "too few matrices were skipped");
    assert.ok(withHeed.draws < baseline.draws, "nothing was occluded");
    assert.ok(staticCount > 100 * seeds.length, "too few static objects were skipped");
    assert.ok(culledInstanceCount > 300 * seeds.length, "too few instances were culled");
    assert.ok(baseline.triangles - withHeed.triangles > 50 * culledInstanceCount, "culled instances were drawn");
  });

  test(`a SceneCuller changes no pixel under ${kind}, and saves work`, async (t) => {
    const { baseline, withHeed, colours } = await runScenes(kind, "SceneCuller", seeds);
    t.diagnostic(JSON.stringify({ baseline, withHeed, colours }));
    assert.ok(colours > 30, "the images are blank");
    assert.ok(withHeed.visitedCount < baseline.visitedCount, "no object was hidden");
    assert.ok(withHeed.triangles < baseline.triangles, "no instance was hidden");
  });
}
