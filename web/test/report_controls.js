// Operates a report's controls as a user would, and records what each step displays.

import { readFileSync } from "node:fs";

/** @param {import("./report_page.js").ReportPage} reportPage @param {string[]} stepNames */
export async function runControlSteps({ page, problems, waitUntilIdle }, stepNames) {
  /** @type {Record<string, string>} */
  const results = {};

  /** @param {string} kind */
  const getPanel = (kind) => page.locator(`main [data-figure=${kind}]:visible`).last();
  /** @param {string} kind */
  const getDots = (kind) => getPanel(kind).locator(".role-mark.mark-symbol > path");
  /** @param {import("playwright-core").Locator} container */
  const readSvgText = async (container) => (
    await waitUntilIdle(),
    (await container.locator("text").allTextContents()).join("\n")
  );
  /** @param {string} kind */
  const countDots = async (kind) => (await waitUntilIdle(), String(await getDots(kind).count()));
  /** @param {string} name @param {string} key */
  const pressKey = (name, key) => page.locator(`[name=${name}]:visible`).first().press(key);

  /** @param {string} kind @param {string} format */
  async function exportFigure(kind, format) {
    const download = page.waitForEvent("download");
    await getPanel(kind)
      .getByRole("button", { name: `Save ${format}` })
      .press("Enter");
    const file = await download;
    const bytes = readFileSync(await file.path());
    results[`${kind} ${format} name`] = file.suggestedFilename();
    results[`${kind} ${format}`] =
      format === "PNG"
        ? `${bytes.toString("latin1", 1, 4)} ${bytes.readUInt32BE(16)}`
        : bytes.toString();
  }

  /** @param {string} kind */
  async function clickFirstDot(kind) {
    // Scrolling hides the tooltip, and the `scroll` event fires only in the next frame.
    await getDots(kind).first().scrollIntoViewIfNeeded();
    await waitUntilIdle();
    await getDots(kind).first().hover({ force: true });
    results.tip = await page.locator(".tip:visible").innerText();
    await getDots(kind).first().click({ force: true });
    results.dialog = await readSvgText(page.locator("dialog[open]"));
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
    results.clicked = await readSvgText(getPanel("waterfall"));
    await pressKey("sample", "ArrowDown");
    results["next sample"] = await readSvgText(getPanel("waterfall"));
  }

  /** @type {Record<string, () => Promise<void>>} */
  const steps = {
    scatter: () => clickFirstDot("scatter"),
    dependence: () => clickFirstDot("dependence"),
    async choose() {
      await pressKey("model", "ArrowDown");
      results.model = await readSvgText(getPanel("scatter"));
      await pressKey("inputs", "ArrowUp");
      results.inputs = await readSvgText(getPanel("scatter"));
      results["inputs, SHAP"] = await readSvgText(getPanel("shap_bar"));
    },
    async zoom() {
      await getPanel("series").scrollIntoViewIfNeeded();
      const area = await getPanel("series").locator(".root .background").first().boundingBox();
      if (area === null) return;
      await page.mouse.move(area.x + 0.5 * area.width, area.y + 20);
      await page.mouse.down();
      await page.mouse.move(area.x + 0.75 * area.width, area.y + 30);
      await page.mouse.up();
      results.dragged = await countDots("series");
      await pressKey("to", "End");
      results.slid = await countDots("series");
      await getPanel("series").getByText("Show all").press("Enter");
      results.reset = await countDots("series");
      await pressKey("station", "ArrowDown");
      results.station = await countDots("series");
    },
    async save() {
      for (const format of ["SVG", "PNG", "CSV"]) await exportFigure("shap_bar", format);
      await exportFigure("scatter", "CSV");
    },
    async copy() {
      await page.getByText("Copy the text").press("Enter");
      await page.getByText("Copied").waitFor();
      results.copied = await page.evaluate(() => navigator.clipboard.readText());
    },
    async analysis() {
      await page.locator("[name=analysis]").first().selectOption({ index: 3 });
      results.analysis = await readSvgText(getPanel("scatter"));
      results.focus = await page.evaluate(
        () =>
          document.activeElement?.closest("article")?.querySelector(".subject")?.textContent ?? "",
      );
    },
    async print() {
      const countUnrendered = async () =>
        String(await page.locator("[data-figure]:not(:has(svg))").count());
      results["undrawn before"] = await countUnrendered();
      await page.pdf();
      results["undrawn after"] = await countUnrendered();
      results["left open"] = String(await page.locator(".aside[open]").count());
      await page.emulateMedia({ media: "print" });
      results["printed controls"] = String(
        await page.locator(":is(button, select, input):visible").count(),
      );
    },
  };

  for (const step of stepNames) {
    await waitUntilIdle();
    await steps[step]?.();
  }
  return { ...results, problems: problems.join("\n") };
}
