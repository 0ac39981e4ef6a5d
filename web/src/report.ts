// Entry point of the report's script: renders the figures and adds the interactive controls.
import { getItem } from "./data";
import { createAnalysisMenu, createModelMenus, createSectionMenu } from "./page/toolbar";
import { createElement } from "./page/elements";
import {
  renderStalePlotsNow,
  createPlot,
  renderPlots,
  report,
  getPlotWidth,
  type Plot,
} from "./page/plots";
import { addSampleSelection } from "./page/sample_selection";
import { addCopyButton, addExportButtons } from "./page/export";
import { addZoomControls } from "./page/zoom";

const articles = [...document.querySelectorAll("article")];
const selections = articles.map(() => ({ model: 0 }));
const plots = [...document.querySelectorAll<HTMLElement>("[data-panel]")].map((container) => {
  const { article } = getItem(report.panels, Number(container.dataset.panel));
  return createPlot(container, article === null ? { model: 0 } : getItem(selections, article));
});

function addControls(article: HTMLElement, index: number): void {
  const analysis = getItem(report.analyses, index);
  if (analysis === null) return;
  const articlePlots = plots.filter(({ panel }) => panel.article === index);
  addSampleSelection(analysis, getItem(selections, index), articlePlots);
  addZoomControls(analysis, articlePlots);
  article
    .querySelector(".choices")
    ?.append(
      ...(articles.length > 1 ? [createAnalysisMenu(articles, index)] : []),
      createSectionMenu(article),
      ...createModelMenus(analysis, getItem(selections, index), articlePlots),
    );
}

/**
 * Expands the collapsed sections of each open analysis for printing, and restores them afterwards.
 */
function expandForPrint(): void {
  const collapsedSections = [
    ...document.querySelectorAll<HTMLDetailsElement>(".aside:not([open])"),
  ];
  const createOpenSetter = (isOpen: boolean) => () => {
    for (const section of collapsedSections) section.open = isOpen;
  };
  createOpenSetter(true)();
  renderStalePlotsNow();
  addEventListener("afterprint", createOpenSetter(false), { once: true });
}

function hasChangedWidth(plot: Plot): boolean {
  return plot.width !== undefined && Math.abs(getPlotWidth(plot) - plot.width) > 20;
}

plots.forEach(addExportButtons);
articles.forEach(addControls);
if (articles.length > 1) {
  const controls = createElement(
    "div",
    { className: "controls" },
    createAnalysisMenu(articles, -1),
  );
  document.querySelector("main > .verdict")?.after(controls);
}
document.querySelectorAll<HTMLElement>(".passage").forEach(addCopyButton);
addEventListener("toggle", () => void renderPlots(), { capture: true });
addEventListener("resize", () => void renderPlots(plots.filter(hasChangedWidth)));
addEventListener("beforeprint", expandForPrint);
void renderPlots(plots);
