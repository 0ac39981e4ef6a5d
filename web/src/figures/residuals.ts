// Plots of the residuals (predicted minus observed) on the holdout partition.
import { getItem } from "../data";
import {
  formatCensoredNote,
  buildPointLayers,
  formatLogClampNote,
  computeLogTicks,
  buildPredictionPoints,
  attachPointTable,
  buildValueAxis,
  type PredictionPoint,
} from "./points";
import { layOutSeries } from "./series_axis";
import { foregroundColour, getModelStyle, type LayerSpec, type FigureContext } from "./style";
import { formatDownsamplingNote, buildTitle, appendUnit, wrapText } from "./formatting";

const height = 240;
const minPointsPerBin = 8;

function computeMedian(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

/** Splits `points` by `x` into up to 8 bins of equal count, and returns each bin's median point. */
function computeBinnedMedians(points: { x: number; residual: number }[]) {
  const sorted = [...points].sort((a, b) => a.x - b.x);
  const binCount = Math.min(Math.floor(sorted.length / minPointsPerBin), 8);
  return Array.from({ length: binCount }, (_, bin) => {
    const binPoints = sorted.slice(
      (bin * sorted.length) / binCount,
      ((bin + 1) * sorted.length) / binCount,
    );
    return {
      x: computeMedian(binPoints.map(({ x }) => x)),
      residual: computeMedian(binPoints.map((point) => point.residual)),
    };
  });
}

/**
 * Builds a symmetric axis for `residuals`. It is symlog (linear only near zero) if its limit is at
 * least 25 times the median absolute residual.
 */
function buildResidualAxis(residuals: number[]) {
  const magnitudes = residuals.map(Math.abs);
  const [medianMagnitude, axisLimit] = [
    computeMedian(magnitudes),
    1.05 * Math.max(0, ...magnitudes) || 1,
  ];
  const domain = [-axisLimit, axisLimit];
  if (medianMagnitude === 0 || axisLimit < 25 * medianMagnitude)
    return { scale: { domain, nice: false }, axis: { tickCount: 6 }, note: false as const };
  const ticks = computeLogTicks(medianMagnitude, axisLimit, 4);
  return {
    scale: { type: "symlog" as const, constant: medianMagnitude, domain, nice: false },
    axis: { values: [...ticks.map((tick) => -tick).reverse(), 0, ...ticks], format: ",~r" },
    note: "The vertical axis is logarithmic away from zero.",
  };
}

/** Builds a plot of the residuals of `positionedPoints` against the position channel `x`. */
function buildResidualPlot(
  x: object,
  positionedPoints: (PredictionPoint & { x: number })[],
  { analysis, model, width }: FigureContext,
  notes: (string | false)[],
): LayerSpec {
  const points = positionedPoints.flatMap((point) =>
    point.predicted === null ? [] : [{ ...point, residual: point.predicted - point.observed }],
  );
  const { scale, axis, note } = buildResidualAxis(points.map(({ residual }) => residual));
  const partition = getItem(analysis.parts, -1);
  const title = wrapText(appendUnit("Predicted − observed", analysis.unit), height);
  return {
    ...attachPointTable(points),
    title: buildTitle(
      model.label,
      [
        ...notes,
        note,
        formatCensoredNote(points),
        formatDownsamplingNote(points.length, partition.count),
      ],
      width,
    ),
    width: Math.min(width, 640) - 70,
    height,
    encoding: { y: { field: "residual", type: "quantitative", scale, axis: { ...axis, title } } },
    layer: [
      {
        data: { values: [{ residual: 0 }] },
        mark: { type: "rule", color: foregroundColour, strokeDash: [5, 4] },
      },
      {
        encoding: { x },
        layer: [
          ...buildPointLayers(points, getModelStyle(model.name).colour),
          {
            data: { values: computeBinnedMedians(points) },
            mark: { type: "line", color: foregroundColour, strokeWidth: 1.5 },
          },
        ],
      },
    ],
  };
}

export function buildResidualsSpec(context: FigureContext): LayerSpec {
  const { target, unit, parts: partitions } = context.analysis;
  const { isSkewed } = getItem(partitions, -1);
  const points = buildPredictionPoints(context, -1);
  const predicted = points.map((point) => point.predicted);
  const { low, scale, axis } = buildValueAxis(predicted, isSkewed);
  const title = wrapText(appendUnit(`Predicted ${target}`, unit), context.width - 70);
  const positionedPoints = points.map((point) => ({
    ...point,
    x: Math.max(point.predicted ?? low, low),
  }));
  return buildResidualPlot(
    { field: "x", type: "quantitative", scale, axis: { ...axis, title } },
    positionedPoints,
    context,
    [formatLogClampNote(predicted, isSkewed)],
  );
}

export function buildResidualSeriesSpec(context: FigureContext): LayerSpec {
  const { x, visiblePartitions } = layOutSeries([buildPredictionPoints(context, -1)], context);
  return buildResidualPlot(x, visiblePartitions.flat(), context, [
    context.station !== undefined && `At ${context.station}.`,
  ]);
}
