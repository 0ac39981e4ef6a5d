// Builds the spec and file name of each figure from the data embedded in a report. Uses no DOM.
// A panel is one plot, exported as one file. A numbered figure has one or more panels.
// A variant is a panel's data for one model.
import type { Spec } from "vega";
import { compile } from "vega-lite";
import { getItem, type Analysis } from "./data";
import { buildSpecForKind } from "./figures";
import { vegaLiteConfig, type FigureSelection, type LayerSpec } from "./figures/style";

/**
 * The JSON that src/document/html.cpp writes into the script element "figure-data".
 *
 * This is a stored format: the specs must render every report ever released. New fields must
 * therefore be optional here, and no figure kind may be removed. Any other change needs a new
 * `format_version` in html.cpp and apps/render/report_file.cpp, and a migration in render.ts.
 */
export interface Report {
  /** For each article, a label with its target, group and split. */
  subjects: string[];
  /** For each article, the data that its panels share, or null if there is none. */
  analyses: (Analysis | null)[];
  panels: Panel[];
}

export interface Panel {
  kind: string;
  name: string;
  figure: number;
  caption: string;
  article: number | null;
  /** One entry per learner, the selected learner first, or a single entry for all learners. */
  variants: unknown[];
}

export interface FigureEntry {
  /** A file name without extension, unique in the report: "taylor", "scatter-xgboost". */
  file: string;
  panel: Panel;
  selection: FigureSelection;
}

export function getPanelAnalysis(report: Report, { article }: Panel): Analysis | null {
  return article === null ? null : getItem(report.analyses, article);
}

/** Builds the Vega-Lite spec of `panel`. `width` is in pixels and includes the labels. */
export function buildVegaLiteSpec(
  report: Report,
  panel: Panel,
  selection: FigureSelection,
  width: number,
): LayerSpec {
  const analysis = getPanelAnalysis(report, panel);
  const model = analysis?.models[selection.model];
  const panelData = panel.variants[model?.best ?? 0] ?? panel.variants[0];
  const context = analysis && model ? { ...selection, analysis, model, width } : null;
  return buildSpecForKind(panel.kind, panelData, width, context);
}

/** Compiles the result of `buildVegaLiteSpec` to a Vega spec. */
export function buildVegaSpec(
  report: Report,
  panel: Panel,
  selection: FigureSelection,
  width: number,
): Spec {
  return compile({
    ...buildVegaLiteSpec(report, panel, selection, width),
    usermeta: undefined,
    config: vegaLiteConfig,
  }).spec;
}

/**
 * Joins the panel's name, its ordinal among panels of that name, the model's name and the article's
 * number. Each suffix is omitted for the first panel, model or article.
 */
export function getFigureFileName(
  report: Report,
  panel: Panel,
  selection: FigureSelection,
): string {
  const sameNamePanels = report.panels.filter(
    ({ name, article }) => name === panel.name && article === panel.article,
  );
  const firstPanel = report.panels.find(({ name }) => name === panel.name);
  const ordinal = sameNamePanels.indexOf(panel) + 1;
  const model = getPanelAnalysis(report, panel)?.models[selection.model];
  const isNonDefaultModel = panel.variants.length > 1 && selection.model > 0;
  return [
    panel.name,
    ordinal > 1 && ordinal,
    isNonDefaultModel && model?.name,
    panel.article !== firstPanel?.article && `analysis${(panel.article ?? -1) + 1}`,
  ]
    .filter(Boolean)
    .join("-");
}

/** Lists every variant of every panel, in page order. */
export function listFigureEntries(report: Report): FigureEntry[] {
  return report.panels.flatMap((panel) =>
    panel.variants.map((_, modelIndex) => ({
      file: getFigureFileName(report, panel, { model: modelIndex }),
      panel,
      selection: { model: modelIndex },
    })),
  );
}
