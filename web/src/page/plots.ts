// Renders the report's panels. Plots are rendered one per task, nearest to the viewport first, so
// that they do not block the page.
import { parse, View } from "vega";
import { buildVegaSpec, type Panel, type Report } from "../catalogue";
import { getItem } from "../data";
import type { FigureSelection } from "../figures/style";
import { createElement } from "./elements";
import { showTooltip } from "./tooltip";

export const report = JSON.parse(
  document.getElementById("figure-data")?.textContent ?? "",
) as Report;

export interface Plot {
  panel: Panel;
  /** The element that contains `canvas` and the plot's own controls. */
  container: HTMLElement;
  canvas: HTMLElement;
  /** Shared by all plots of an article. */
  selection: FigureSelection;
  /** The part of the selection that applies only to this plot. */
  zoom: Pick<FigureSelection, "span" | "station">;
  view?: View;
  width?: number;
  onSampleClick?: (sample: number) => void;
}

const stalePlots = new Set<Plot>();
let isRendering = false;

export function createPlot(container: HTMLElement, selection: FigureSelection): Plot {
  const panel = getItem(report.panels, Number(container.dataset.panel));
  const canvas = container.appendChild(createElement("div", { className: "canvas" }));
  return { panel, container, canvas, selection, zoom: {} };
}

export function getPlotWidth({ container }: Plot): number {
  return Math.max(container.clientWidth, 300);
}

async function renderPlot(plot: Plot): Promise<void> {
  stalePlots.delete(plot);
  plot.width = getPlotWidth(plot);
  const spec = buildVegaSpec(report, plot.panel, { ...plot.selection, ...plot.zoom }, plot.width);
  plot.view?.finalize();
  plot.view = new View(parse(spec), {
    renderer: "svg",
    container: plot.canvas,
    tooltip: showTooltip,
  });
  plot.view.addEventListener("click", (_, item) => {
    const { sample } = (item?.datum ?? {}) as { sample?: number | null };
    if (typeof sample === "number") plot.onSampleClick?.(sample);
  });
  plot.canvas.role = "img";
  plot.canvas.ariaLabel = plot.panel.caption;
  await plot.view.runAsync();
}

function getExpandedStalePlots(): Plot[] {
  return [...stalePlots].filter(({ container }) => !container.closest("details:not([open])"));
}

function findNearestStalePlot(): Plot | undefined {
  const getViewportDistance = ({ container }: Plot) =>
    Math.abs(container.getBoundingClientRect().top - innerHeight / 4);
  return getExpandedStalePlots().sort((a, b) => getViewportDistance(a) - getViewportDistance(b))[0];
}

/** Marks `plots` as stale, and renders every stale plot that is not in a collapsed section. */
export async function renderPlots(plots: Plot[] = []): Promise<void> {
  for (const plot of plots) stalePlots.add(plot);
  if (isRendering) return;
  document.body.ariaBusy = String((isRendering = true));
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve));
    const plot = findNearestStalePlot();
    if (plot === undefined) break;
    await renderPlot(plot).catch(reportError);
  }
  document.body.ariaBusy = String((isRendering = false));
}

/**
 * Starts all pending renders without yielding, because the browser prints right after
 * `beforeprint`.
 */
export function renderStalePlotsNow(): void {
  for (const plot of getExpandedStalePlots()) renderPlot(plot).catch(reportError);
}
