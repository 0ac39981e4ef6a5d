// Entry point of the script that apps/render runs. The C++ host calls the functions that the last
// line assigns to `globalThis`.
import "./render_polyfills";
import {
  getPanelAnalysis,
  listFigureEntries,
  buildVegaSpec,
  type FigureEntry,
  type Report,
} from "./catalogue";
import { getItem } from "./data";
import { renderPage, type Page } from "./render_page";

let report: Report;
let figures: FigureEntry[];
let renderResult: { page?: Page; error?: unknown } = {};

/** Matches keys that Vega would interpret as directives. A valid report contains none. */
const vegaDirectivePattern = /"(signal|expr|url|href|__proto__)"\s*:|\\u00[4-7]/;

function openReport(json: string): void {
  // Escaped backslashes and quotes occur only inside strings, where any text is allowed.
  if (vegaDirectivePattern.test(json.replace(/\\[\\"]/g, "")))
    throw new TypeError("It holds instructions.");
  report = JSON.parse(json) as Report;
  figures = listFigureEntries(report);
}

function listFigures() {
  return figures.map(({ file, panel, selection }) => {
    const analysis = getPanelAnalysis(report, panel);
    const model = panel.variants.length > 1 ? analysis?.models[selection.model] : undefined;
    return {
      file,
      kind: panel.kind,
      name: panel.name,
      number: String(panel.figure),
      caption: panel.caption,
      target: analysis?.target ?? "",
      unit: analysis?.unit ?? "",
      model: model?.name ?? "",
      label: model?.label ?? "",
      subject: panel.article === null ? "" : getItem(report.subjects, panel.article),
      isChosen: selection.model === 0,
    };
  });
}

/**
 * Starts rendering figure `index`. The promises settle when the call returns to the host, which
 * then calls `takePage`.
 */
function drawFigure(index: number, widthMillimetres: number, labelPoints: number): void {
  const { panel, selection } = getItem(figures, index);
  renderResult = {};
  renderPage(
    (width) => buildVegaSpec(report, panel, selection, width),
    widthMillimetres,
    labelPoints,
  ).then(
    (page) => (renderResult = { page }),
    (error: unknown) => (renderResult = { error }),
  );
}

function takePage(): Page {
  if (renderResult.page === undefined) throw renderResult.error;
  return renderResult.page;
}

Object.assign(globalThis, { openReport, listFigures, drawFigure, takePage });
