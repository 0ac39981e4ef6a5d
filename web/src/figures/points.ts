// Helpers shared by the prediction figures: data points and the value axis.

import { getItem, type NullableNumber } from "../data";
import { createLinearScale } from "./axes";
import { getSampleIdentifiers, formatSampleName } from "./samples";
import { foregroundColour, attachTable, type Layer, type FigureContext } from "./style";
import { formatWithUnit, formatSignificant } from "./formatting";

export const censoredShape = "triangle-down";
export const censoredLegendText = "▽ Non-detect or over range, at its stand-in value.";

/**
 * Builds one Vega datum per plotted sample. Its `sample` field is non-null, which makes the point
 * clickable, only if the sample has SHAP values.
 */
export function buildPredictionPoints({ analysis, model }: FigureContext, partitionIndex: number) {
  const partition = getItem(analysis.parts, partitionIndex);
  const fit = getItem(model.parts, partitionIndex);
  const explainedIndices = new Set(model.shap ? analysis.explained.index : []);
  return partition.observed.map((observed, i) => {
    const [seconds, index, isCensored] = [
      getItem(partition.time, i),
      getItem(partition.index, i),
      getItem(partition.isCensored, i),
    ];
    const [predicted, lower, upper] = [
      getItem(fit.predicted, i),
      fit.lower[i] ?? null,
      fit.upper[i] ?? null,
    ];
    const { row, time: date, station } = getSampleIdentifiers(partition, i);
    const interval =
      lower === null ? "" : ` (${formatSignificant(lower)} to ${formatSignificant(upper)})`;
    const valuesText = `${isCensored ? "Censored, taken as" : "Observed"} ${formatWithUnit(observed, analysis.unit)}, predicted ${formatSignificant(predicted)}${interval}`;
    const clickHint = explainedIndices.has(index) ? "\nClick for its waterfall." : "";
    return {
      part: partition.title,
      row,
      date,
      station,
      observed,
      isCensored,
      predicted,
      lower,
      upper,
      number: index + 1,
      time: seconds === null ? null : seconds * 1000,
      sample: explainedIndices.has(index) ? index : null,
      tip: `${formatSampleName(partition, i)}\n${valuesText}${clickHint}`,
    };
  });
}

export type PredictionPoint = ReturnType<typeof buildPredictionPoints>[number];

export function attachPointTable(points: PredictionPoint[]) {
  return attachTable(() =>
    points.map(
      ({ part: partition, row, date, station, observed, isCensored, predicted, lower, upper }) => ({
        part: partition,
        row,
        time: date,
        station,
        observed,
        censored: isCensored,
        predicted,
        lower,
        upper,
      }),
    ),
  );
}

/** Draws each point as a dot, or as an open triangle if its observation is censored. */
export function buildPointLayers(points: PredictionPoint[], color: string): Layer[] {
  return [false, true].map((isCensored) => {
    const style = isCensored
      ? { shape: censoredShape, filled: false, size: 44, strokeWidth: 1.2, color: foregroundColour }
      : { filled: true, size: 30, color };
    return {
      data: { values: points.filter((point) => point.isCensored === isCensored) },
      mark: { type: "point", opacity: points.length > 500 ? 0.4 : 0.7, ...style },
      encoding: { tooltip: { field: "tip" } },
    };
  });
}

/**
 * Returns round ticks in [`low`, `high`] for a log axis. The number per decade is chosen to give
 * about `maxTickCount` in total.
 */
export function computeLogTicks(low: number, high: number, maxTickCount = 9): number[] {
  const ticksPerDecade = maxTickCount / Math.log10(high / low);
  const mantissas = ticksPerDecade < 2.8 ? [1] : ticksPerDecade < 4 ? [1, 3] : [1, 2, 5];
  const ticks = [];
  for (
    let exponent = Math.floor(Math.log10(low));
    10 ** exponent <= high;
    exponent += Math.ceil(1 / ticksPerDecade)
  ) {
    ticks.push(...mantissas.map((mantissa) => Number(`${mantissa}e${exponent}`)));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

/**
 * Builds a scale and axis that cover `values`. On a log axis, values of zero or less are clamped to
 * the lower bound.
 */
export function buildValueAxis(values: NullableNumber[], preferLog: boolean) {
  const positive = values.filter((value): value is number => value !== null && value > 0);
  const isLog = preferLog && Math.max(...positive) > Math.min(...positive);
  const plottableValues = isLog ? positive : values.filter((value) => value !== null);
  const [min, max] =
    plottableValues.length > 0
      ? [Math.min(...plottableValues), Math.max(...plottableValues)]
      : [0, 1];
  const margin = isLog ? (max / min) ** 0.04 : (max - min || Math.abs(max) || 1) * 0.04;
  const [low, high] = isLog ? [min / margin, max * margin] : [min - margin, max + margin];
  const clamp = (value: NullableNumber) =>
    value === null ? null : Math.min(Math.max(value, low), high);
  const transform = isLog ? Math.log : Number;
  return {
    low,
    high,
    /** Maps `value` to its position along the axis, from 0 to 1. */
    normalise: (value: number) =>
      (transform(clamp(value) ?? low) - transform(low)) / (transform(high) - transform(low)),
    getTicks: (count: number) =>
      isLog ? computeLogTicks(low, high, count) : createLinearScale(low, high).ticks(count),
    scale: {
      type: isLog ? ("log" as const) : ("linear" as const),
      domain: [low, high],
      nice: false,
    },
    axis: isLog ? { values: computeLogTicks(low, high), format: ",~r" } : { tickCount: 6 },
    clampPoint: <Point extends PredictionPoint>(point: Point) => ({
      ...point,
      observed: Math.max(point.observed, low),
      predicted: clamp(point.predicted),
      lower: clamp(point.lower),
      upper: clamp(point.upper),
    }),
  };
}

export function formatCensoredNote(points: { isCensored: boolean }[]): string | false {
  return points.some((point) => point.isCensored) && censoredLegendText;
}

export function formatLogClampNote(values: NullableNumber[], isLog: boolean): string | false {
  const count = values.filter((value) => value !== null && value <= 0).length;
  return isLog && count > 0 && `Values of zero or less (${count}) lie on the edge of the log axis.`;
}
