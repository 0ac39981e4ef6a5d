// Expands a report's first analysis and its collapsible sections, selects each model in turn, and
// returns a description of the rendered figures.

/** Describes each expanded figure. Runs in the browser, through `page.evaluate`. */
function describeFigures() {
  /** @param {DOMRect} a @param {DOMRect} b @param {number} verticalTolerance */
  const overlaps = (a, b, verticalTolerance) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > verticalTolerance;

  /**
   * Returns a message for each label in `panel` that is clipped or overlaps another.
   * @param {Element} panel
   */
  const findLabelDefects = (panel) => {
    const svgBounds = panel.querySelector("svg")?.getBoundingClientRect() ?? new DOMRect();
    const labels = [...panel.querySelectorAll("text:not([opacity='0'], [stroke])")]
      .filter((text) => text.textContent.trim() !== "")
      .map((text) => ({
        text: text.textContent,
        box: text.getBoundingClientRect(),
        // The bounding box of slanted text overstates its area, so it is not tested for overlaps.
        isAxisAligned:
          Number(/rotate\((.*?)\)/.exec(text.getAttribute("transform") ?? "")?.[1] ?? 0) % 90 === 0,
      }));
    return labels.flatMap(({ text, box, isAxisAligned }, i) => {
      const overflow = Math.max(
        svgBounds.left - box.left,
        box.right - svgBounds.right,
        svgBounds.top - box.top,
        box.bottom - svgBounds.bottom,
      );
      const overlappingLabel = labels
        .slice(i + 1)
        .find((other) => isAxisAligned && other.isAxisAligned && overlaps(box, other.box, 4));
      return [
        ...(overflow > 1.5 || text.includes("…") ? [`clips: ${text}`] : []),
        ...(overlappingLabel ? [`overlaps: ${text} and ${overlappingLabel.text}`] : []),
      ];
    });
  };

  /** @param {Element} mark @param {boolean} includeOutline */
  const describeMark = (mark, includeOutline) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    const outline = includeOutline
      ? (mark.getAttribute("d")?.match(/-?[\d.]+(e-?\d+)?/g) ?? [])
      : [];
    return {
      x: x + width / 2,
      y: y + height / 2,
      width,
      fill: mark.getAttribute("fill") ?? "",
      outline: outline.map(Number),
    };
  };

  /** @type {unknown} */
  const data = JSON.parse(document.getElementById("figure-data")?.textContent ?? "");
  const { panels } = /** @type {import("../src/catalogue").Report} */ (data);
  return [...document.querySelectorAll("[data-figure]")]
    .filter((panel) => !panel.closest("details:not([open])"))
    .map((panel) => {
      const kind = panel.getAttribute("data-figure") ?? "";
      const marks = [...panel.querySelectorAll(".role-mark:is(.mark-symbol, .mark-rect) > path")];
      return {
        kind,
        name: panels[Number(panel.getAttribute("data-panel"))]?.name ?? "",
        marks: marks.map((mark) => describeMark(mark, kind === "chord")),
        bands: panel.querySelectorAll(".role-mark.mark-area > path").length,
        text: [...panel.querySelectorAll("text:not([opacity='0'])")]
          .map((text) => text.textContent)
          .join("\n"),
        faults: panel.querySelector("svg") ? findLabelDefects(panel) : ["is not drawn"],
      };
    });
}

/** @param {import("./report_page.js").ReportPage} visit */
export async function describeReport({ page, problems, waitUntilIdle }) {
  const summaryBottom = await page.evaluate(
    () => document.querySelector(".verdict")?.getBoundingClientRect().bottom ?? 0,
  );
  await page.evaluate(() => {
    const collapsibles = [
      document.querySelector(".analysis"),
      ...document.querySelectorAll(".aside"),
    ];
    for (const collapsible of collapsibles) collapsible?.setAttribute("open", "");
  });
  const modelSelect = page.locator("[name=model]:visible").last();
  const figuresByModel = [];
  /** @type {object[]} */
  let charts = [];
  for (let index = 0; index < Math.max(await modelSelect.locator("option").count(), 1); index++) {
    if (index > 0) await modelSelect.selectOption({ index });
    await waitUntilIdle();
    const figures = await page.evaluate(describeFigures);
    problems.push(
      ...figures.flatMap(({ name, faults: defects }) =>
        defects.map((defect) => `${name} ${defect}`),
      ),
    );
    charts = figures.filter((figure) => figure.kind === "rows");
    figuresByModel.push(
      Object.fromEntries(
        figures.filter((figure) => figure.kind !== "rows").map((figure) => [figure.name, figure]),
      ),
    );
  }
  const overflow = await page.evaluate(
    () => document.documentElement.scrollWidth - window.innerWidth,
  );
  if (overflow > 0) problems.push(`the page is ${overflow} pixels too wide`);
  const text = await page.innerText("body");
  return { problems, by_model: figuresByModel, charts, verdict_bottom: summaryBottom, text };
}
