// Selection of the sample to explain, by a click on its point in any figure or from a menu.
import type { Analysis } from "../data";
import { formatSampleName } from "../figures/samples";
import { getDisplayedSampleIndex } from "../figures/waterfall_steps";
import type { FigureSelection } from "../figures/style";
import { createButton, createElement, createMenu } from "./elements";
import { createPlot, renderPlots, type Plot } from "./plots";
import { addExportButtons } from "./export";
import { hideTooltip } from "./tooltip";

/** Shows copies of `plots` in a modal dialog, so that the page keeps its scroll position. */
function showPlotsInDialog(plots: Plot[]): void {
  const copies = plots.map(({ container, selection }) =>
    createPlot(container.cloneNode() as HTMLElement, selection),
  );
  const closeButton = createButton("Close", () => {
    dialog.close();
  });
  const dialog = createElement(
    "dialog",
    { ariaLabel: "Why this sample gets its estimate" },
    createElement("div", { className: "controls" }, closeButton),
    createElement("div", { className: "panels" }, ...copies.map(({ container }) => container)),
  );
  dialog.onclose = () => {
    for (const { view } of copies) view?.finalize();
    dialog.remove();
  };
  hideTooltip();
  document.body.appendChild(dialog).showModal();
  copies.forEach(addExportButtons);
  void renderPlots(copies);
}

export function addSampleSelection(
  analysis: Analysis,
  selection: FigureSelection,
  plots: Plot[],
): void {
  const { explained } = analysis;
  const samplePlots = plots.filter(({ panel }) => ["waterfall", "force"].includes(panel.kind));
  if (samplePlots[0] === undefined) return;
  const selectSample = (sample: number) => {
    selection.sample = sample;
    select.value = String(sample);
    void renderPlots(samplePlots);
  };
  const { label, select, setOptions } = createMenu("sample", "Sample", selectSample);
  const options = explained.index.map((sample, i): [string, number] => [
    formatSampleName(explained, i) + (explained.isHeldOut[i] ? "" : " (training)"),
    sample,
  ]);
  setOptions(options, explained.index[getDisplayedSampleIndex(analysis)] ?? 0);
  const controls = createElement(
    "div",
    { className: "controls" },
    label,
    "or click its dot in a figure.",
  );
  samplePlots[0].container.closest("figure")?.prepend(controls);
  for (const plot of plots) {
    plot.onSampleClick = (sample) => {
      selectSample(sample);
      showPlotsInDialog(samplePlots);
    };
  }
}
