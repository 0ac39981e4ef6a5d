import { getItem } from "../data";
import type { ParallelCoordinatesData } from "../panels";
import { computeNormalisedRanks } from "./shap_common";
import { layOutLabelledRows } from "./labelled_rows";
import { legendWidth, buildRankColourChannel } from "./ranked_dots";
import { getSampleIdentifiers, formatSampleName } from "./samples";
import { foregroundColour, attachTable, type Layer, type LayerSpec } from "./style";
import { formatSignificant, formatDownsamplingNote, buildTitle } from "./formatting";

type Axis = ParallelCoordinatesData["axes"][number];

function normaliseValue({ isSkewed, least: min, greatest: max }: Axis, value: number): number {
  if (min === max) return 0.5;
  if (!isSkewed) return (value - min) / (max - min);
  return Math.log(Math.max(value, min) / min) / Math.log(max / min);
}

/** Builds a parallel coordinates plot with one row per variable. Lines break at missing values. */
export function buildParallelCoordinatesSpec(
  { title, count, samples, axes }: ParallelCoordinatesData,
  width: number,
): LayerSpec {
  const names = axes.map(({ name, isSkewed }) => name + (isSkewed ? ", log" : ""));
  const { frame, y } = layOutLabelledRows(names, Math.min(width, 640) - legendWidth + 30, 40);
  const target = getItem(axes, 0);
  const ranks = computeNormalisedRanks({ value: target.value, categories: [] });
  const values = ranks.flatMap((rank, i) => {
    const tooltipText = `${formatSampleName(samples, i)}\n${target.name}: ${formatSignificant(getItem(target.value, i))}`;
    let missingCount = 0;
    return axes.flatMap((axis, y) => {
      const value = getItem(axis.value, i);
      if (value === null) missingCount++;
      return value === null
        ? []
        : [
            {
              x: normaliseValue(axis, value),
              y,
              rank,
              tip: tooltipText,
              piece: `${i} ${missingCount}`,
            },
          ];
    });
  });
  const buildBoundLabelLayer = (x: 0 | 1, stroke?: string): Layer => ({
    data: {
      values: axes.map((axis, y) => ({
        x,
        y,
        text: formatSignificant(x ? axis.greatest : axis.least).replace(/\.0*$|(\.\d*?)0+$/, "$1"),
      })),
    },
    mark: {
      type: "text",
      align: x ? "right" : "left",
      dy: -7,
      fontSize: 10,
      ...(stroke ? { stroke, strokeWidth: 3, strokeJoin: "round" } : {}),
    },
    encoding: { text: { field: "text" } },
  });
  return {
    ...frame,
    ...attachTable(() =>
      [...ranks.keys()].flatMap((i) =>
        axes.map(({ name, value }) => ({
          ...getSampleIdentifiers(samples, i),
          variable: name,
          value: value[i],
        })),
      ),
    ),
    title: buildTitle(title, [formatDownsamplingNote(ranks.length, count)], width),
    encoding: {
      x: { field: "x", type: "quantitative", scale: { domain: [0, 1] }, axis: null },
      y: { ...y, axis: { ...y.axis, grid: true, gridColor: foregroundColour } },
    },
    layer: [
      {
        data: { values },
        mark: { type: "line", strokeWidth: 0.9, opacity: 0.4 },
        encoding: {
          detail: { field: "piece" },
          order: { field: "y" },
          color: buildRankColourChannel(target.name, frame.height),
          tooltip: { field: "tip" },
        },
      },
      buildBoundLabelLayer(0, "white"),
      buildBoundLabelLayer(1, "white"),
      buildBoundLabelLayer(0),
      buildBoundLabelLayer(1),
    ],
  };
}
