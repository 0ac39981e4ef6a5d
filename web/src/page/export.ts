// Controls that export a plot as SVG, PNG or CSV, and that copy text to the clipboard.

import { getFigureFileName, buildVegaLiteSpec } from "../catalogue";
import { formatCsv, getExportTable } from "../csv";
import { createButton, createElement } from "./elements";
import { report, getPlotWidth, type Plot } from "./plots";

// 384 dots per inch at the plot's size on the page.
const pngScale = 4;

/**
 * Exporters by file extension. CSV gets a byte order mark, so that spreadsheets read it as UTF-8.
 */
const exporters: Record<string, (plot: Plot) => Promise<BlobPart | null | undefined>> = {
  svg: async ({ view }) => view?.toSVG(),
  png: async ({ view }) => {
    const canvas = await view?.toCanvas(pngScale);
    return new Promise((resolve) => canvas?.toBlob(resolve));
  },
  csv: (plot) => {
    const spec = buildVegaLiteSpec(
      report,
      plot.panel,
      { ...plot.selection, ...plot.zoom },
      getPlotWidth(plot),
    );
    return Promise.resolve(`\ufeff${formatCsv(getExportTable(spec))}`);
  },
};

function downloadFile(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  createElement("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function addExportButtons(plot: Plot): void {
  const buttons = Object.entries(exporters).map(([extension, exportPlot]) => {
    const savePlot = async () => {
      const content = await exportPlot(plot);
      if (content)
        downloadFile(
          `${getFigureFileName(report, plot.panel, plot.selection)}.${extension}`,
          content,
        );
    };
    const format = extension.toUpperCase();
    return createButton(
      format,
      savePlot,
      `Save ${format} of figure ${plot.panel.figure}, ${plot.panel.name}`,
    );
  });
  plot.container.append(createElement("div", { className: "saving" }, "Save", ...buttons));
}

/**
 * Adds a button that copies `textElement`. If clipboard access is denied, the text stays selected.
 */
export function addCopyButton(textElement: HTMLElement): void {
  const copyButton = createButton("Copy the text and references", async () => {
    getSelection()?.selectAllChildren(textElement);
    copyButton.textContent = await navigator.clipboard.writeText(textElement.innerText).then(
      () => "Copied",
      () => "Selected: now copy it",
    );
  });
  copyButton.ariaLabel = null;
  textElement.before(createElement("div", { className: "controls" }, copyButton));
}
