import { getItem } from "../data";
import type { VariableSeriesData } from "../variables";
import { formatDateAxisTitle } from "./axes";
import { gridColour, foregroundColour, type Layer, type LayerSpec } from "./style";
import {
  buildVariableAxis,
  buildCompositeSpec,
  buildDotLayers,
  formatDotNotes,
  buildVariableRows,
} from "./variable_dots";
import { buildTitle, wrapText } from "./formatting";

type VariableSeries = VariableSeriesData["plots"][number];

const height = 110;

function buildSeriesLayers(plot: VariableSeries, xMultiplier: number): Layer[] {
  const { low } = buildVariableAxis(plot, height);
  const censored = new Set(plot.censored);
  const dots = plot.values.map((value, i) => ({
    x: xMultiplier * getItem(plot.places, i),
    y: Math.max(value ?? low, low),
    isCensored: censored.has(i),
  }));
  const marks = buildDotLayers(dots, dots.length > 300 ? 7 : dots.length > 60 ? 14 : 26);
  if (plot.periods.length === 0) return marks;
  const values = plot.periods.map(({ from, to, least: min, median, most: max }) => ({
    x: xMultiplier * from,
    end: xMultiplier * to,
    y: Math.max(median, low),
    least: Math.max(min, low),
    most: Math.max(max, low),
  }));
  const x2 = { field: "end" };
  const range = { y: { field: "least", type: "quantitative" as const }, y2: { field: "most" } };
  return [
    { data: { values }, mark: { type: "rect", color: gridColour }, encoding: { x2, ...range } },
    ...marks,
    {
      data: { values },
      mark: { type: "rule", color: foregroundColour, strokeWidth: 1.6 },
      encoding: { x2 },
    },
  ];
}

function buildExportTable({ hasTime, plots }: VariableSeriesData) {
  const getPositionColumns = (position: number) =>
    hasTime ? { time: new Date(1000 * position).toISOString().slice(0, 19) } : { sample: position };
  return plots.flatMap((plot) =>
    buildVariableRows(plot, (i) => getPositionColumns(getItem(plot.places, i))),
  );
}

/** Builds one time series subplot per variable. */
export function buildVariableSeriesSpec(panel: VariableSeriesData, width: number): LayerSpec {
  const { hasTime, first, last, plots } = panel;
  const columns = width > 500 && plots.length > 1 ? 2 : 1;
  const plotWidth = width / columns - 85;
  const xMultiplier = hasTime ? 1000 : 1;
  const margin = 0.01 * (last - first) || 1;
  const bounds = [first - margin, last + margin].map((position) => xMultiplier * position);
  // Pass the domain as an expression. Vega-Lite would serialise an array of times differently for
  // `x` and `x2`, and warn of a conflict.
  const domain = { expr: JSON.stringify(bounds) };
  const xAxisTitle = hasTime ? formatDateAxisTitle([1000 * first, 1000 * last]) : "Sample";
  const buildSubplot = (plot: VariableSeries, index: number) => {
    const { type, scale, axis } = buildVariableAxis(plot, height);
    const title = index >= plots.length - columns ? xAxisTitle : null;
    const x = {
      field: "x",
      type: hasTime ? ("temporal" as const) : type,
      scale: { domain, nice: false, ...(hasTime && { type: "utc" as const }) },
      axis: { title, grid: false, tickCount: Math.floor(plotWidth / 70), tickMinStep: 1 },
    };
    const text = wrapText(plot.label + (plot.isLog ? ", log scale" : ""), plotWidth);
    return {
      title: {
        text,
        fontSize: 12,
        fontWeight: "normal" as const,
        frame: "group" as const,
        offset: 4,
      },
      width: plotWidth,
      height,
      encoding: { x, y: { field: "y", type, scale, axis: { ...axis, title: null } } },
      layer: buildSeriesLayers(plot, xMultiplier),
    };
  };
  const notes = [
    plots.some(({ periods }) => periods.length > 0) &&
      "Where there is grey, only some samples are dots. Grey spans all the samples of each period, and black marks their median.",
    ...formatDotNotes(plots),
  ];
  const spec = {
    title: buildTitle(hasTime ? "The variables over time" : "The variables in order", notes, width),
    columns,
    spacing: { row: 14, column: 20 },
    concat: plots.map(buildSubplot),
  };
  return buildCompositeSpec(spec, () => buildExportTable(panel));
}
