import type { ConfusionMatrixData } from "../panels";
import { foregroundColour, attachTable, type LayerSpec } from "./style";
import { estimateTextWidth, buildTitle, wrapText } from "./formatting";

function buildCells(counts: number[][]) {
  return counts.flatMap((row, observed) => {
    const total = row.reduce((sum, count) => sum + count);
    return row.map((count, predicted) => {
      const fraction = count / (total || 1);
      const percentage = total > 0 && counts.length < 7 ? [`${(100 * fraction).toFixed(0)}%`] : [];
      const label = [String(count), ...percentage];
      return {
        observed,
        predicted,
        share: fraction,
        label,
        ink: fraction > 0.6 ? "white" : foregroundColour,
      };
    });
  });
}

/** Builds a confusion matrix. Each cell is shaded by its fraction of the observed class. */
export function buildConfusionMatrixSpec(
  { model, rule, names, counts }: ConfusionMatrixData,
  width: number,
): LayerSpec {
  const labels = names.map((name) => wrapText(name, 90));
  const labelWidth = Math.max(...labels.flat().map(estimateTextWidth));
  const sideLength = Math.min(width - labelWidth - 50, 80 * names.length);
  const buildClassChannel = (field: string, title: string, labelAngle: number) => {
    const axis = { title, labelExpr: "labels[datum.value]", labelAngle, labelOverlap: false };
    return { field, type: "ordinal" as const, axis: { ...axis, ticks: false, domain: false } };
  };
  const colourScale = {
    domain: [0, 1],
    range: ["#f3f7fa", "#0b4a7a"],
    interpolate: "lab" as const,
  };
  return {
    ...attachTable(() =>
      counts.flatMap((row, i) =>
        row.map((count, j) => ({ observed: names[i], predicted: names[j], count })),
      ),
    ),
    title: buildTitle(model, [rule], width),
    params: [{ name: "labels", value: labels }],
    width: sideLength,
    height: sideLength,
    data: { values: buildCells(counts) },
    encoding: {
      x: buildClassChannel(
        "predicted",
        "Predicted",
        labelWidth > sideLength / names.length ? -90 : 0,
      ),
      y: buildClassChannel("observed", "Observed", 0),
    },
    layer: [
      {
        mark: { type: "rect", stroke: "white" },
        encoding: {
          fill: { field: "share", type: "quantitative", scale: colourScale, legend: null },
        },
      },
      {
        mark: { type: "text", dy: names.length < 7 ? -6 : 0 },
        encoding: { text: { field: "label" }, color: { field: "ink", scale: null } },
      },
    ],
  };
}
