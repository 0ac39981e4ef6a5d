// The size and y channel of a figure with one labelled row per name, the first at the top.
import { estimateTextWidth, wrapText } from "./formatting";

export function layOutLabelledRows(names: string[], width: number, rowHeight: number) {
  const labels = names.map((name) => wrapText(name, width * 0.36));
  const maxLineCount = Math.max(1, ...labels.map((label) => label.length));
  const rowCount = Math.max(labels.length, 1);
  const labelWidth = Math.max(0, ...labels.flat().map(estimateTextWidth));
  return {
    frame: {
      params: [{ name: "labels", value: labels }],
      width: width - labelWidth - 50,
      height: rowCount * Math.max(rowHeight, 13 * maxLineCount + 6),
    },
    y: {
      field: "y",
      type: "quantitative" as const,
      scale: { domain: [-0.5, rowCount - 0.5], reverse: true, nice: false },
      axis: {
        title: null,
        values: labels.map((_, row) => row),
        labelExpr: "labels[datum.value]",
        labelLineHeight: 13,
        labelOffset: { expr: "-6.5 * (length(labels[datum.value]) - 1)" },
        labelOverlap: false,
        labelPadding: 6,
        ticks: false,
        domain: false,
      },
    },
  };
}
