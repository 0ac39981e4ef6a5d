// Renders a Vega spec to SVG without a browser.
import * as vega from "vega";
import { expressionInterpreter } from "vega-interpreter";

/**
 * Returns the width of `text` in pixels. apps/render/js_runtime.cpp defines it, using the fonts
 * that will render the text.
 */
declare function measureText(text: string, families: string, size: number, bold: boolean): number;

interface SceneItem {
  items?: SceneItem[];
  text?: unknown;
  font?: string;
  fontSize?: number;
  fontWeight?: string | number;
  limit?: number;
  opacity?: number;
  fillOpacity?: number;
  strokeOpacity?: number;
  fill?: unknown;
  stroke?: unknown;
}

export interface SvgImage {
  width: number;
  height: number;
  /** The markup inside the root `svg` element. */
  marks: string;
}

const { textMetrics } = vega as unknown as {
  textMetrics: { width: (item: SceneItem, text: string | number | null) => number };
};

textMetrics.width = (item, text) => {
  const { font = "sans-serif", fontSize = 11, fontWeight, limit = 0 } = item;
  const isBold = fontWeight === "bold" || Number(fontWeight) >= 600;
  const families = font.replace(/['"]/g, "").replace(/, +/g, ",");
  const width = measureText(sanitiseXmlText(String(text ?? "").trim()), families, fontSize, isBold);
  // Vega calls this both to compute a label's bounds and to decide whether to truncate it to
  // `limit`.
  return limit > 0 ? Math.min(width, limit) : width;
};

// The interpreter's `datetime` treats a single argument as a year; a browser treats it as a
// timestamp.
vega.expressionFunction("datetime", (...dateArguments: [number]) => new Date(...dateArguments));

/**
 * Replaces tabs and line breaks with spaces, as SVG renders them, and characters that XML forbids
 * with U+FFFD.
 */
function sanitiseXmlText(text: string): string {
  return text.replace(/[\t\n\r]/g, " ").replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

/**
 * Moves `opacity` into `fillOpacity` and `strokeOpacity`, which look the same. An element with
 * `opacity` is painted on a separate layer, which costs a page-sized buffer per dot. Also removes
 * hidden labels (`opacity` 0).
 */
function flattenOpacity(item: SceneItem): void {
  if (item.items) {
    item.items = item.items.filter(({ opacity }) => opacity !== 0);
    item.items.forEach(flattenOpacity);
  } else if (item.opacity !== undefined) {
    if (item.fill) item.fillOpacity = (item.fillOpacity ?? 1) * item.opacity;
    if (item.stroke) item.strokeOpacity = (item.strokeOpacity ?? 1) * item.opacity;
    delete item.opacity;
  }
}

export async function renderSvg(spec: vega.Spec): Promise<SvgImage> {
  // Vega logs errors and continues rendering, so collect them and throw the first.
  const errors: unknown[] = [];
  const logger = vega.logger(vega.Error, undefined, (_, __, [error]) => errors.push(error));
  // Gradient IDs come from a global counter. Reset it so that the output is independent of earlier
  // figures.
  vega.resetSVGDefIds();
  // Use the expression interpreter, so that nothing derived from report data is compiled as code.
  const runtime = vega.parse({ ...spec, background: "transparent" }, undefined, { ast: true });
  const view = new vega.View(runtime, { renderer: "none", expr: expressionInterpreter, logger });
  await view.runAsync();
  if (errors.length > 0) throw errors[0];
  flattenOpacity((view.scenegraph() as unknown as { root: SceneItem }).root);
  const svg = await view.toSVG();
  view.finalize();
  const [rootTag = "", width, height] = /^<svg[^>]* viewBox="0 0 (\S+) (\S+)">/.exec(svg) ?? [];
  const marks = sanitiseXmlText(svg.slice(rootTag.length, -"</svg>".length));
  return { width: Number(width), height: Number(height), marks };
}
