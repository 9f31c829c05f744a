import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { getDistance } from "../src/geometry.ts";
import { CLOSE, FAR, MEDIUM, TIERS } from "../src/tiers.ts";
import { blocks } from "../src/town.ts";
import { assertAbove } from "./assertions.ts";
import { installFakeClock, drawFrame, getPoseAfter } from "./probes.ts";
import { connectTouchscreen, countColours, step, withPage, type DisplayedCounts } from "./page-driver.ts";

const WALKERS = 6000;
const SETTLING_FRAMES = 90;
const TICK_COST_MS = 0.01;
const DRAWN = "Walkers drawn";
const HOUSES = "Houses drawn";
const THINKING = "Walkers thinking";
const DEFERRED = "Put off by the cap";
const OVERDUE = "Overdue, run over the cap";
const NEAREST = "Close, every frame";
const REMOTE = "Remote, every 2 s";
const FLICKERS = "Tier flickers a second";

const toggle = (page: Page, name: string): Promise<void> => page.getByRole("switch", { name }).click();
const slide = (page: Page, name: string, value: number): Promise<void> =>
  page.getByRole("slider", { name }).fill(String(value));
const teleport = (page: Page): Promise<void> => page.getByRole("button", { name: "Teleport" }).click();

/** Two swatches in the map's key and the legends have the same name and colour, or clearly different colours. */
async function assertOneMeaningPerColour(page: Page): Promise<void> {
  const swatches = await page.locator("#key i, dt i").evaluateAll((all) =>
    all.map((swatch) => {
      const [red, green, blue] =
        getComputedStyle(swatch)[swatch.style.color ? "color" : "backgroundColor"].match(/\d+/g) ?? [];
      return { name: swatch.parentElement?.textContent.split(",")[0], rgb: [red, green, blue].map(Number) };
    }),
  );
  assertAbove(swatches.length, 15);
  for (const a of swatches) {
    for (const b of swatches) {
      const distance = Math.hypot(...a.rgb.map((value, index) => value - b.rgb[index]));
      assert.ok(a.name === b.name ? distance === 0 : distance > 25, `${String(a.name)} and ${String(b.name)}`);
    }
  }
}

let defaults: Promise<DisplayedCounts> | undefined;

/** Every page load is deterministic, so any difference from these counts is the work of a control. */
function getDefaultCounts(): Promise<DisplayedCounts> {
  return (defaults ??= withPage((page) => step(page, SETTLING_FRAMES)));
}

test("two page loads give the same counts, with walkers in every tier", async () => {
  const counts = await withPage((page) => step(page, SETTLING_FRAMES));
  assert.deepEqual(counts, await getDefaultCounts());
  const tierCounts = Object.values(counts).slice(0, 5);
  assertAbove(Math.min(...tierCounts), 0);
  assert.equal(
    tierCounts.reduce((a, b) => a + b),
    WALKERS,
  );
});

test("a phone gets three images, an unambiguous key clear of the map, and no sideways scrolling", () =>
  withPage(
    async (page) => {
      await step(page, 10);
      assertAbove(await countColours(page, "view"), 500);
      assertAbove(await countColours(page, "map"), 100);
      assertAbove(await countColours(page, "plot"), 5);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
      const map = (await page.locator("#map").boundingBox()) ?? assert.fail();
      const caption = page.locator(".map figcaption");
      assertAbove((await caption.boundingBox())?.y ?? 0, map.y + map.height - 1);
      assert.match(await caption.innerText(), /large if drawn.*Close.*Remote.*view.*Band.*House/s);

      await assertOneMeaningPerColour(page);
    },
    { width: 320, hasPixels: true },
  ));

test("without occlusion, many more walkers and houses are drawn", async () => {
  const baseline = await getDefaultCounts();
  await withPage(async (page) => {
    await toggle(page, "Occlusion");
    const counts = await step(page, SETTLING_FRAMES);
    assertAbove(counts[DRAWN], baseline[DRAWN] * 1.25);
    assertAbove(counts[HOUSES], baseline[HOUSES] * 1.25);
  });
});

test("without hysteresis, tiers flicker", async () => {
  const baseline = await getDefaultCounts();
  await withPage(async (page) => {
    await toggle(page, "Hysteresis");
    assertAbove((await step(page, SETTLING_FRAMES))[FLICKERS], baseline[FLICKERS] * 2 + 2);
  });
});

test("without the budget everyone thinks in every frame, until it is back", () =>
  withPage(async (page) => {
    await toggle(page, "Budget");
    assert.equal((await step(page, 3))[THINKING], WALKERS);
    await toggle(page, "Budget");
    assertAbove(WALKERS / 5, (await step(page, SETTLING_FRAMES))[THINKING]);
  }));

test("in every frame, after a teleport too, all in view have a visible tier and the map's colour", () =>
  withPage(async (page) => {
    const visibleColours = [CLOSE, MEDIUM, FAR].map((tier) => TIERS[tier].colour).sort();
    for (let frame = 0; frame < 12; frame++) {
      if (frame % 3 === 2) await teleport(page);
      if (frame === 6) await page.keyboard.down("ArrowLeft");
      const { walkers, dots } = await drawFrame(page);
      const colours = walkers.map(({ colour }) => colour).sort();
      assertAbove(colours.length, 50);
      assert.deepEqual(
        colours.filter((colour) => !visibleColours.includes(colour)),
        [],
      );
      assert.deepEqual(colours, dots.sort());
    }
  }));

test("walkers are drawn to the end of a long street", () =>
  withPage(async (page) => {
    await teleport(page);
    const { walkers } = await drawFrame(page);
    assertAbove(Math.max(...walkers.map(({ distance }) => distance)), 230);
  }));

test("without heed everyone is drawn and thinks, and both frame times stay on show", () =>
  withPage(async (page) => {
    const totals = (): Promise<string[]> => page.locator("#totals dd").allInnerTexts();
    await installFakeClock(page, TICK_COST_MS);
    const baselineMs = (await step(page, 20))[THINKING] * TICK_COST_MS;
    const [withHeed, prompt] = await totals();
    assertAbove(baselineMs * 0.2, Math.abs(Number.parseFloat(withHeed) - baselineMs));
    assert.match(prompt, /Switch heed off/);

    await toggle(page, "heed");
    assert.equal((await step(page, 5))[THINKING], WALKERS);
    const baseline = await drawFrame(page);
    assert.equal(baseline.walkers.length, WALKERS);
    assertAbove(baseline.shown, WALKERS);
    assert.equal((await totals())[0], withHeed);
    assert.equal(Number.parseFloat((await totals())[1]), WALKERS * TICK_COST_MS);

    await toggle(page, "heed");
    const { shown, walkers, dots } = await drawFrame(page);
    assertAbove(WALKERS / 4, shown);
    assert.deepEqual(walkers.map(({ colour }) => colour).sort(), dots.sort());

    await slide(page, "Crowd", 500);
    await step(page, 5);
    assert.equal((await totals())[1], prompt);
  }));

test("sliders set the bands, the time cap and the crowd, and ticks over the cap show as overdue", () =>
  withPage(async (page) => {
    await installFakeClock(page, TICK_COST_MS);
    const baseline = await step(page, 1);
    await slide(page, "Bands", 2);
    const wide = await step(page, 10);
    assertAbove(wide[NEAREST], baseline[NEAREST] * 2);
    assert.equal(wide[DEFERRED], 0);

    await slide(page, "Time cap", 3);
    const capped = await step(page, 10);
    assertAbove(capped[DEFERRED], 0);
    assertAbove(wide[THINKING] * TICK_COST_MS, 4);
    assertAbove(0.3, Math.abs(capped[THINKING] * TICK_COST_MS - 3));
    assert.equal(capped[OVERDUE], 0);

    await slide(page, "Crowd", 1500);
    const tierCounts = Object.values(await step(page, 1)).slice(0, 5);
    assert.equal(
      tierCounts.reduce((a, b) => a + b),
      1500,
    );

    await installFakeClock(page, 0.24);
    await slide(page, "Time cap", 0.25);
    const overloaded = await step(page, 30);
    assertAbove(overloaded[OVERDUE], 0);
    assert.equal(overloaded[THINKING] - overloaded[OVERDUE], 1);
  }));

test("the crowd does not drain while the player stands still", () =>
  withPage(async (page) => {
    await toggle(page, "Tour");
    await toggle(page, "Occlusion");
    await slide(page, "Crowd", 1000);
    // Narrow bands would drain soonest.
    await slide(page, "Bands", 0.5);
    const before = 1000 - (await step(page, 1))[REMOTE];
    const after = 1000 - (await step(page, 2400, 100))[REMOTE];
    assertAbove(after, before * 0.85);
    assertAbove(before * 1.2, after);
  }));

test("a finger turns and walks the player, and moves a slider by a drag or a tap but not by scrolling", () =>
  withPage(
    async (page) => {
      const touch = await connectTouchscreen(page);
      const start = await getPoseAfter(page, 1);
      await touch("touchStart", { x: 150, y: 280 });
      await touch("touchMove", { x: 200, y: 280 });
      const turned = await getPoseAfter(page, 5);
      assertAbove(start.heading - turned.heading, 0.3);
      assertAbove(1e-6, getDistance(start, turned));

      await touch("touchMove", { x: 200, y: 200 });
      const walked = await getPoseAfter(page, 20);
      assertAbove(
        (walked.x - turned.x) * Math.sin(turned.heading) + (walked.z - turned.z) * Math.cos(turned.heading),
        3,
      );
      await touch("touchEnd");
      assert.deepEqual(await getPoseAfter(page, 5), walked);
      assert.equal(await page.evaluate(() => scrollY), 0);

      const slider = page.getByRole("slider", { name: "Crowd" });
      /** Starts at `fraction` of the slider's width, and returns the number of walkers afterwards. */
      const swipe = async (fraction: number, dx: number, dy: number): Promise<number> => {
        const box = (await slider.boundingBox()) ?? assert.fail();
        const origin = { x: box.x + box.width * fraction, y: box.y + box.height / 2 };
        await touch("touchStart", origin);
        for (const part of [0.5, 1]) await touch("touchMove", { x: origin.x + dx * part, y: origin.y + dy * part });
        await touch("touchEnd");
        const walkerCount = await page.evaluate(() => window.manual.game.crowd.walkers.length);
        assert.equal(await slider.inputValue(), String(walkerCount));
        return walkerCount;
      };
      assertAbove(2000, await swipe(0.05, 0, 0));
      const dragged = await swipe(0.05, 50, 4);
      assertAbove(dragged, 3000);
      assert.equal(await swipe(0.8, 10, -60), dragged);
      assertAbove(await page.evaluate(() => scrollY), 0);
    },
    { width: 360 },
  ));

test("the tour resumes from where the player stands", () =>
  withPage(async (page) => {
    await page.keyboard.down("KeyS");
    const offRoute = await getPoseAfter(page, 10, 100);
    await page.keyboard.up("KeyS");
    await toggle(page, "Tour");
    const moved = getDistance(offRoute, await getPoseAfter(page, 1));
    assertAbove(moved, 0);
    assertAbove(0.2, moved);
  }));

test("in a frozen view, only what is drawn casts a shadow", () =>
  withPage(async (page) => {
    const baseline = await drawFrame(page);
    assertAbove(baseline.casting, baseline.shown);
    await toggle(page, "Freeze view");
    const frozen = await drawFrame(page);
    // The paving is the one thing that is shown and casts nothing.
    assert.equal(frozen.casting, frozen.shown - (blocks.length + 1));
    await toggle(page, "Freeze view");
    const unfrozen = await drawFrame(page);
    assertAbove(baseline.casting * 0.05, Math.abs(unfrozen.casting - baseline.casting));
  }));

test("a frozen view culls as before wherever the camera goes, until a teleport moves it", () =>
  withPage(async (page) => {
    const getEyePosition = (): Promise<number[]> => page.evaluate(() => window.manual.game.eye.position.toArray());
    const [, streetLevel] = await getEyePosition();
    const before = await step(page, 1);
    await toggle(page, "Freeze view");
    await page.keyboard.down("ArrowLeft");
    assert.equal((await step(page, 30))[HOUSES], before[HOUSES]);
    await page.keyboard.up("ArrowLeft");
    await toggle(page, "Freeze view");
    assert.notEqual((await step(page, 1))[HOUSES], before[HOUSES]);

    await toggle(page, "Freeze view");
    await step(page, 5, 100);
    await teleport(page);
    const frozen = await step(page, 5, 100);
    const [x, y, z] = await getEyePosition();
    assert.equal(y, streetLevel);
    assertAbove(40, getDistance({ x, z }, await getPoseAfter(page, 0)));
    assertAbove(frozen[DRAWN], 50);
  }));

test("a key ends the tour and turns the player while held, and only a slider focused by Tab gets it instead", () =>
  withPage(async (page) => {
    const before = await step(page, 1);
    await page.keyboard.down("ArrowLeft");
    const turned = await step(page, 40);
    await page.keyboard.up("ArrowLeft");
    assert.equal(await page.getByRole("switch", { name: "Tour" }).isChecked(), false);
    assert.notEqual(turned[HOUSES], before[HOUSES]);
    assert.equal((await step(page, 60))[HOUSES], turned[HOUSES]);

    const bands = page.getByRole("slider", { name: "Bands" });
    await bands.click();
    const clickedValue = await bands.inputValue();
    const start = await getPoseAfter(page, 1);
    await page.keyboard.down("ArrowLeft");
    const end = await getPoseAfter(page, 10);
    await page.keyboard.up("ArrowLeft");
    assertAbove(end.heading - start.heading, 0.25);
    assert.equal(await bands.inputValue(), clickedValue);

    await page.keyboard.press("Tab");
    await page.keyboard.down("ArrowLeft");
    assert.deepEqual(await getPoseAfter(page, 1), end);
    assert.equal(await page.getByRole("slider", { name: "Time cap" }).inputValue(), "8");
  }));

test("left alone, the page runs by the clock", () =>
  withPage(
    async (page) => {
      const drawn = page.locator("#counts dd").first().filter({ hasText: /\d/ });
      const first = await drawn.innerText();
      assert.notEqual(await drawn.filter({ hasNotText: first }).innerText(), first);
    },
    { width: 360, query: "" },
  ));
