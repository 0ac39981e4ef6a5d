// Figures of a water quality index against its classes. The data is written by
// src/analyses/wqi/report/index_figures.cpp.
import { getItem, type BoxPlotStats } from "../data";
import { formatDateAxisTitle } from "./axes";
import { buildHeatMapSpec, type HeatMapCells } from "./heat_map";
import { layOutLabelledRows } from "./labelled_rows";
import { foregroundColour, attachTable, type Layer, type LayerSpec } from "./style";
import { formatDownsamplingNote, buildTitle } from "./formatting";

interface IndexClasses {
  index: string;
  names: string[];
  thresholds: number[];
}

/** Minimum, first quartile, median, third quartile and maximum. */
type FiveNumberSummary = BoxPlotStats["levels"];

interface IndexSeriesData extends IndexClasses {
  isPooled: boolean;
  /** `times` and `values` contain only the plotted points, which may be fewer than `count`. */
  traces: {
    name: string;
    count: number;
    times: number[];
    values: number[];
    steps: { time: number; levels: FiveNumberSummary }[];
  }[];
}

interface IndexStationsData extends IndexClasses {
  title: string;
  isNamed: boolean;
  stations: { name: string; rank: number; levels: FiveNumberSummary }[];
}

const classColours = ["#f6cfc7", "#fbe3c8", "#fbf6d5", "#dff0e0", "#d3e6f5"];
const traceColours = [foregroundColour, "#0072b2", "#d55e00", "#009e73", "#aa4499", "#8a6d00"];

function getNamedLevels([min, lower, median, upper, max]: FiveNumberSummary) {
  return { least: min, lower, median, upper, greatest: max };
}

function buildIndexChannel({ index: indexName }: IndexClasses, field: string) {
  const axis = { title: indexName, values: [0, 20, 40, 60, 80, 100], grid: false };
  return { field, type: "quantitative" as const, scale: { domain: [0, 100] }, axis };
}

/** Builds one background band per class along the `channel` axis. */
function buildClassBandLayer(classes: IndexClasses, channel: "x" | "y", width: number): Layer {
  const { names, thresholds } = classes;
  const values = names.map((name, i) => ({
    name,
    from: thresholds[i - 1] ?? 0,
    to: thresholds[i] ?? 100,
  }));
  const range = classColours.filter((_, i) => names.length === classColours.length || i !== 1);
  const legend = {
    title: null,
    orient: "bottom",
    columns: width > 420 ? 5 : 3,
    symbolType: "square",
  } as const;
  return {
    data: { values },
    mark: "rect",
    encoding: {
      [channel]: buildIndexChannel(classes, "from"),
      [`${channel}2`]: { field: "to" },
      fill: { field: "name", scale: { domain: names, range }, legend },
    },
  };
}

export function buildIndexSeriesSpec(panel: IndexSeriesData, width: number): LayerSpec {
  const { traces, isPooled } = panel;
  const dots = traces.flatMap(({ name, times, values }, i) =>
    times.map((time, dotIndex) => ({
      name,
      time: 1000 * time,
      value: getItem(values, dotIndex),
      colour: getItem(traceColours, i),
    })),
  );
  const steps = traces.flatMap((trace) =>
    trace.steps.map(({ time, levels }) => ({
      name: trace.name,
      time: 1000 * time,
      ...getNamedLevels(levels),
    })),
  );
  const plotWidth = Math.min(width - 70, 760);
  const axis = {
    title: formatDateAxisTitle(dots.map(({ time }) => time)),
    grid: false,
    tickCount: Math.floor(plotWidth / 80),
  };
  const x = {
    field: "time",
    type: "temporal" as const,
    scale: { type: "utc" as const, padding: 8 },
    axis,
  };
  const legend = { title: null, orient: "top" as const, columns: Math.ceil(plotWidth / 260) };
  const stroke = {
    field: "name",
    scale: { domain: traces.map(({ name }) => name), range: traceColours },
    legend,
  };
  const isDense = dots.length > 300;
  const count = traces.reduce((sum, trace) => sum + trace.count, 0);
  return {
    ...attachTable(() =>
      steps.map(({ name, time, ...levels }) => ({
        station: name,
        time: new Date(time).toISOString().slice(0, 19),
        ...levels,
      })),
    ),
    title: buildTitle(
      `${panel.index} over time`,
      [formatDownsamplingNote(dots.length, count)],
      width,
    ),
    width: plotWidth,
    height: 280,
    layer: [
      buildClassBandLayer(panel, "y", width),
      {
        data: { values: dots },
        mark: { type: "circle", size: isDense ? 8 : 26, opacity: isDense ? 0.3 : 0.7 },
        encoding: {
          x,
          y: buildIndexChannel(panel, "value"),
          color: { field: "colour", scale: null },
        },
      },
      {
        data: { values: isPooled ? steps : [] },
        mark: { type: "area", color: foregroundColour, opacity: 0.2 },
        encoding: { x, y: buildIndexChannel(panel, "lower"), y2: { field: "upper" } },
      },
      {
        data: { values: steps },
        mark: { type: "line", strokeWidth: 1.8, color: foregroundColour },
        encoding: {
          x,
          y: buildIndexChannel(panel, "median"),
          ...(traces.length > 1 && { stroke }),
        },
      },
    ],
  };
}

function layOutRankAxis(maxRank: number, width: number) {
  const scale = { domain: [0, maxRank + 1], reverse: true, nice: false };
  const axis = { title: "Rank, from the worst", tickCount: 5 };
  return {
    frame: { width: width - 80, height: 400 },
    y: { field: "rank", type: "quantitative" as const, scale, axis },
  };
}

export function buildIndexStationsSpec(panel: IndexStationsData, width: number): LayerSpec {
  const { stations, isNamed } = panel;
  const values = stations.map(({ name, rank, levels }) => ({
    station: name,
    rank,
    ...getNamedLevels(levels),
  }));
  const availableWidth = Math.min(width, 640);
  const { frame, y: rowChannel } = isNamed
    ? layOutLabelledRows(
        stations.map(({ name }) => name),
        availableWidth,
        stations.length < 4 ? 32 : 16,
      )
    : layOutRankAxis(getItem(stations, -1).rank, availableWidth);
  const y = { ...rowChannel, axis: { ...rowChannel.axis, grid: false } };
  const data = {
    values: values.map((value, row) => ({
      ...value,
      y: row,
      tip: `${value.station}: ${value.median.toFixed(1)}`,
    })),
  };
  const buildRangeLayer = (
    from: string,
    to: string,
    strokeWidth: number,
    opacity: number,
  ): Layer => ({
    data,
    mark: {
      type: "rule",
      color: foregroundColour,
      strokeWidth,
      opacity: isNamed ? opacity : opacity / 3,
    },
    encoding: { y, x: buildIndexChannel(panel, from), x2: { field: to } },
  });
  const style = isNamed
    ? { size: 55, fill: "white", stroke: foregroundColour, strokeWidth: 1.6 }
    : { size: 9, fill: foregroundColour, strokeWidth: 0 };
  return {
    ...frame,
    ...attachTable(() => values),
    title: buildTitle(panel.title, [], width),
    layer: [
      buildClassBandLayer(panel, "x", frame.width),
      buildRangeLayer("least", "greatest", 0.8, 0.6),
      buildRangeLayer("lower", "upper", isNamed ? 4 : 1.5, 1),
      {
        data,
        mark: { type: "point", opacity: 1, ...style },
        encoding: { y, x: buildIndexChannel(panel, "median"), tooltip: { field: "tip" } },
      },
    ],
  };
}

/**
 * Builds a heat map of the index's components by station. The colour encodes the distance from
 * `panel.best`, so darker is worse for every index.
 */
export function buildIndexComponentsSpec(
  panel: HeatMapCells & { title: string; best: number; leftOff: number },
  width: number,
): LayerSpec {
  const { rows, columns, values, best: bestValue, leftOff: omittedCount } = panel;
  const getDistanceFromBest = (value: number) => Math.abs(bestValue - value);
  const spec = buildHeatMapSpec(
    {
      title: panel.title,
      notes: [
        omittedCount > 0 && `The worst stations are drawn, and ${omittedCount} others are not.`,
      ],
      rows,
      columns,
      values: values.map((row) =>
        row.map((value) => (value === null ? null : getDistanceFromBest(value))),
      ),
      legend: bestValue === 0 ? "Factor" : "Short of 100",
      domain: [0, 100],
      formatLabel: (distance) => getDistanceFromBest(distance).toFixed(0),
    },
    width,
  );
  const buildTable = () =>
    values.flatMap((row, i) =>
      row.map((mean, j) => ({ station: rows[i], part: columns[j], mean })),
    );
  return { ...spec, ...attachTable(buildTable) };
}
