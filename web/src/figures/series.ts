import { getItem } from "../data";
import {
  formatCensoredNote,
  censoredShape,
  formatLogClampNote,
  buildPredictionPoints,
  attachPointTable,
  buildValueAxis,
} from "./points";
import { layOutSeries, type PositionedPoint } from "./series_axis";
import {
  mutedColour,
  foregroundColour,
  getModelStyle,
  type Layer,
  type LayerSpec,
  type FigureContext,
} from "./style";
import { formatDownsamplingNote, buildTitle, appendUnit, wrapText } from "./formatting";

const height = 280;

/**
 * Returns the x range of each partition, or an empty array unless each ends before the next starts.
 */
function computePartitionRanges(partitions: PositionedPoint[][]) {
  const ranges = partitions.map((points) => {
    const xValues = points.map((point) => point.x);
    return { part: points[0]?.part, x: Math.min(...xValues), end: Math.max(...xValues) };
  });
  return ranges.every(({ x }, i) => x >= (ranges[i - 1]?.end ?? x)) ? ranges : [];
}

function buildPartitionLabelLayers(ranges: { x: number }[]): Layer[] {
  const rule = { type: "rule" as const, color: mutedColour, strokeDash: [3, 3] };
  // The first label is right-aligned at the boundary, so that it cannot overlap the second.
  const buildLabelLayer = (values: object[], align: "left" | "right"): Layer => ({
    data: { values },
    mark: {
      type: "text",
      align,
      dx: align === "left" ? 4 : -4,
      baseline: "bottom",
      y: -3,
      fontWeight: "bold",
    },
    encoding: { text: { field: "part" } },
  });
  const [first, second] = ranges;
  return [
    { data: { values: ranges.slice(1) }, mark: rule },
    buildLabelLayer(ranges.slice(-1), "left"),
    buildLabelLayer(second ? [{ ...first, x: second.x }] : [], "right"),
  ];
}

/**
 * Draws a line and an interval band if `isSingleSeries`. Otherwise (several stations, or scattered
 * samples) draws dots and error bars, because a line would imply one continuous series.
 */
function buildPredictionLayers(
  values: PositionedPoint[],
  isSingleSeries: boolean,
  intervalLabel: string,
): Layer[] {
  const y = { field: "predicted", type: "quantitative" } as const;
  const detail = { field: "part" };
  return [
    {
      data: { values: values.filter((point) => point.lower !== null) },
      mark: isSingleSeries ? { type: "area", opacity: 1 } : { type: "rule" },
      encoding: {
        y: { ...y, field: "lower" },
        y2: { field: "upper" },
        color: { datum: intervalLabel },
        detail,
      },
    },
    {
      data: { values },
      mark: isSingleSeries ? { type: "line", strokeWidth: 1.2 } : { type: "circle", size: 18 },
      encoding: {
        y,
        color: { datum: "Predicted" },
        detail,
        ...(isSingleSeries ? {} : { tooltip: { field: "tip" } }),
      },
    },
  ];
}

function buildObservationLayers(points: PositionedPoint[]): Layer[] {
  return [false, true].map((isCensored) => ({
    data: { values: points.filter((point) => point.isCensored === isCensored) },
    mark: isCensored
      ? { type: "point", shape: censoredShape, size: 34, strokeWidth: 1 }
      : { type: "circle", size: points.length > 800 ? 6 : 12, opacity: 0.85 },
    encoding: {
      y: { field: "observed", type: "quantitative" },
      color: { datum: "Observed" },
      tooltip: { field: "tip" },
    },
  }));
}

function computeLayout(context: FigureContext) {
  const { hasTime, allPartitions, domain, visiblePartitions, x } = layOutSeries(
    context.analysis.parts.map((_, index) => buildPredictionPoints(context, index)),
    context,
  );
  const allRanges = computePartitionRanges(allPartitions);
  const isInterleaved = allRanges.length === 0;
  const ranges = allRanges
    .filter((range) => range.end >= domain[0] && range.x <= domain[1])
    .map((range) => ({ ...range, x: Math.max(range.x, domain[0]) }));
  const observed = visiblePartitions.flat();
  // If the partitions are interleaved, plot only holdout predictions: training predictions among
  // them would overstate the model's accuracy.
  const predicted = isInterleaved ? getItem(visiblePartitions, -1) : observed;
  return {
    x,
    hasTime,
    ranges,
    isInterleaved,
    observed,
    predicted,
    isSingleStation: new Set(observed.map((point) => point.station)).size <= 1,
    values: [
      ...observed.map((point) => point.observed),
      ...predicted.map((point) => point.predicted),
    ],
  };
}

type Layout = ReturnType<typeof computeLayout>;

function formatNotes({ analysis, station }: FigureContext, layout: Layout) {
  const count = analysis.parts.reduce((sum, partition) => sum + partition.count, 0);
  return [
    layout.isInterleaved &&
      "The parts are mixed. Only held-out samples are shown with a prediction.",
    station === undefined
      ? !layout.isSingleStation && "Several stations are shown together."
      : `At ${station}.`,
    formatCensoredNote(layout.observed),
    formatDownsamplingNote(layout.observed.length, count),
    formatLogClampNote(layout.values, analysis.isSkewed),
  ];
}

function buildValueLayer({ analysis, model }: FigureContext, layout: Layout): Layer {
  const { observed, predicted, values } = layout;
  // Exclude lower bounds on a log axis: one near zero would extend it over empty decades.
  const bounds = predicted.flatMap(({ lower, upper }) =>
    analysis.isSkewed ? [upper] : [lower, upper],
  );
  const { scale, axis, clampPoint } = buildValueAxis([...values, ...bounds], analysis.isSkewed);
  const intervalLabel = `${Number((100 * analysis.interval).toPrecision(6))}% interval`;
  const domain = [
    "Observed",
    "Predicted",
    ...(bounds.some((bound) => bound !== null) ? [intervalLabel] : []),
  ];
  const { colour } = getModelStyle(model.name);
  const isSingleSeries = layout.hasTime && layout.isSingleStation && !layout.isInterleaved;
  const title = wrapText(appendUnit(analysis.target, analysis.unit), height);
  return {
    encoding: {
      y: { scale, axis: { ...axis, title } },
      color: {
        scale: { domain, range: [foregroundColour, colour, `${colour}58`] },
        legend: { orient: "bottom", title: null, symbolType: "circle", symbolStrokeWidth: 0 },
      },
    },
    layer: [
      ...buildPredictionLayers(predicted.map(clampPoint), isSingleSeries, intervalLabel),
      ...buildObservationLayers(observed.map(clampPoint)),
    ],
  };
}

/** Builds a plot of the observed and predicted values in time or file order. */
export function buildSeriesSpec(context: FigureContext): LayerSpec {
  const layout = computeLayout(context);
  return {
    ...attachPointTable(layout.observed),
    title: buildTitle(context.model.label, formatNotes(context, layout), context.width),
    width: context.width - 70,
    height,
    encoding: { x: layout.x },
    layer: [buildValueLayer(context, layout), ...buildPartitionLabelLayers(layout.ranges)],
  };
}
