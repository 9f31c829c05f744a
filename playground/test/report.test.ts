// The C demo's report, which is tested here because it takes a browser. demo/report/sample.c writes it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { context } from "./browser.ts";

const page = await context.newPage();

/** The sample's frames take from 0.1 to 40 times `scaleMs`. */
async function openSample(scaleMs: number): Promise<void> {
  execFileSync("build/page-sample", ["build/sample.html", String(scaleMs)]);
  await page.setContent(await readFile("build/sample.html", "utf8"));
}

/** Returns the text of each child of a row that starts less than `minGap` pixels after the previous child's text. */
function findCrowdedText(rowSelector: string, minGap: number): Promise<string[]> {
  return page.locator(rowSelector).evaluateAll((rows, gap) => {
    const getTextBox = (element: Element): DOMRect => {
      const range = document.createRange();
      range.selectNodeContents(element);
      return range.getBoundingClientRect();
    };
    return rows.flatMap(({ children }) =>
      [...children]
        .filter((child, index) => index > 0 && getTextBox(child).left - getTextBox(children[index - 1]).right < gap)
        .map(({ textContent }) => textContent),
    );
  }, minGap);
}

// The fastest machine has the longest numbers on an axis, and the slowest in the table.
for (const [width, scaleMs] of [
  [320, 0.0005],
  [320, 10],
  [1200, 1],
]) {
  test(`a report of ${String(scaleMs)} ms frames fits ${String(width)} pixels, with text that can be read`, async () => {
    await openSample(scaleMs);
    await page.setViewportSize({ width, height: 640 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    const boxes = await page
      .locator("svg text, td")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON() as DOMRect));
    assert.ok(boxes.length > 40);
    assert.deepEqual(
      boxes.filter(({ left, right, height }) => left < 0 || right > width || height < 10),
      [],
    );
    assert.deepEqual(await findCrowdedText("tr", 8), []);
    assert.deepEqual(await findCrowdedText(".phases", 3), []);
  });
}

test("the report's labels stand by the ends of their lines, in order and apart", async () => {
  await openSample(1);
  const plots = await page.getByRole("img", { name: "Frame times" }).evaluateAll((all) =>
    all.map((plot) =>
      Array.from(plot.querySelectorAll("polyline"), (line) => {
        const ends = Array.from({ length: 16 }, (_, i) => line.points[line.points.length - 1 - i].y);
        const labelY = Number(plot.querySelector(`text.${line.classList[0]}`)?.getAttribute("y"));
        return { lineY: ends.reduce((a, b) => a + b) / ends.length, labelY };
      }),
    ),
  );
  assert.deepEqual(
    plots.map(({ length }) => length),
    [2, 5],
  );
  for (const lines of plots) {
    for (const { lineY, labelY } of lines) {
      assert.ok(Math.abs(labelY - lineY) <= 20);
      assert.equal(lines.filter((other) => Math.abs(other.labelY - labelY) < 15).length, 1);
      assert.ok(lines.every((other) => other.lineY < lineY + 0.2 || other.labelY > labelY));
    }
  }
});
