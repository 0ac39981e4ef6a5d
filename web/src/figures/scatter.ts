import { getItem, type PartitionFit } from "../data";
import {
  formatCensoredNote,
  buildPointLayers,
  formatLogClampNote,
  buildPredictionPoints,
  attachPointTable,
  buildValueAxis,
} from "./points";
import { foregroundColour, getModelStyle, type LayerSpec, type FigureContext } from "./style";
import {
  formatSignificant,
  formatDownsamplingNote,
  buildTitle,
  appendUnit,
  wrapText,
} from "./formatting";

/**
 * Returns the endpoints of the regression line, clipped to [`low`, `high`]. If `isLog`, `slope` and
 * `intercept` were fitted to the logarithms.
 */
function computeRegressionLine(
  { slope, intercept }: PartitionFit,
  low: number,
  high: number,
  isLog: boolean,
) {
  if (slope === null || intercept === null) return [];
  const [transform, inverseTransform] = isLog ? [Math.log, Math.exp] : [Number, Number];
  const clamp = (value: number) => Math.min(Math.max(value, transform(low)), transform(high));
  return [low, high].map((bound) => {
    const x = slope === 0 ? transform(bound) : clamp((transform(bound) - intercept) / slope);
    return {
      observed: inverseTransform(x),
      predicted: inverseTransform(clamp(slope * x + intercept)),
    };
  });
}

function formatRegressionEquation(
  { slope, intercept }: PartitionFit,
  isLog: boolean,
): string | false {
  if (slope === null || intercept === null) return false;
  const offset = `${intercept < 0 ? "−" : "+"} ${formatSignificant(Math.abs(intercept))}`;
  return isLog
    ? `Fit: ln y = ${formatSignificant(slope)} ln x ${offset}`
    : `Fit: y = ${formatSignificant(slope)} x ${offset}`;
}

/** Builds a scatter plot of predicted against observed values for one partition. */
export function buildScatterSpec(context: FigureContext, partitionIndex: number): LayerSpec {
  const { analysis, model, width } = context;
  const partition = getItem(analysis.parts, partitionIndex);
  const fit = getItem(model.parts, partitionIndex);
  const points = buildPredictionPoints(context, partitionIndex);
  const values = points.flatMap((point) => [point.observed, point.predicted]);
  const { low, high, scale, axis, clampPoint } = buildValueAxis(values, partition.isSkewed);

  const sideLength = Math.min(width - 70, 400);
  const buildChannel = (field: string, titlePrefix: string) => {
    const title = wrapText(
      appendUnit(`${titlePrefix} ${analysis.target}`, analysis.unit),
      sideLength,
    );
    return { field, type: "quantitative", scale, axis: { ...axis, title } } as const;
  };
  const notes = [
    `n = ${partition.count}, NSE = ${fit.nse === null ? "–" : fit.nse.toFixed(3).replace("-", "−")}, ` +
      `RMSE = ${formatSignificant(fit.rmse)} ${analysis.unit}`,
    formatRegressionEquation(fit, partition.isSkewed),
    formatCensoredNote(points),
    formatDownsamplingNote(points.length, partition.count),
    formatLogClampNote(values, partition.isSkewed),
  ];
  return {
    ...attachPointTable(points),
    title: buildTitle(`${model.label}: ${partition.title}`, notes, width),
    width: sideLength,
    height: sideLength,
    encoding: {
      x: buildChannel("observed", "Observed"),
      y: buildChannel("predicted", "Predicted"),
    },
    layer: [
      {
        data: { values: [low, high].map((value) => ({ observed: value, predicted: value })) },
        mark: { type: "line", color: foregroundColour, strokeWidth: 1, strokeDash: [5, 4] },
      },
      ...buildPointLayers(points.map(clampPoint), getModelStyle(model.name).colour),
      {
        data: { values: computeRegressionLine(fit, low, high, partition.isSkewed) },
        mark: { type: "line", color: foregroundColour, strokeWidth: 1.3 },
      },
    ],
  };
}
