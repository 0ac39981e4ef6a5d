import { getItem } from "../data";
import type { VariableSamples, PairPlotData } from "../variables";
import { gridColour, type Layer, type LayerSpec } from "./style";
import {
  buildVariableAxis,
  censoredColour,
  detectedColour,
  buildCompositeSpec,
  buildDotLayers,
  formatDotNotes,
  buildVariableRows,
} from "./variable_dots";
import { formatDownsamplingNote, buildTitle, wrapText } from "./formatting";

const spacing = 10;

/** Builds a subplot's position channel. `isLabelled` is true only on the matrix's outer edge. */
function buildChannel(
  field: string,
  variable: VariableSamples,
  sideLength: number,
  isLabelled: boolean,
) {
  const { type, scale, axis } = buildVariableAxis(variable, sideLength);
  const title = wrapText(variable.label, sideLength);
  const labelOptions =
    field === "y" ? { minExtent: 44 } : { labelBound: spacing / 2, labelFlush: false };
  const labelledAxis = {
    ...axis,
    ...labelOptions,
    title,
    grid: false,
    labelFontSize: 10,
    titleFontSize: 11,
  };
  return { field, type, scale, axis: isLabelled ? labelledAxis : null };
}

function buildScatterLayer(
  xVariable: VariableSamples,
  yVariable: VariableSamples,
  sideLength: number,
  isLabelled: boolean,
): Layer {
  const censored = new Set([...xVariable.censored, ...yVariable.censored]);
  const [xMin, yMin] = [
    buildVariableAxis(xVariable, sideLength).low,
    buildVariableAxis(yVariable, sideLength).low,
  ];
  const dots = xVariable.values.flatMap((x, i) => {
    const y = getItem(yVariable.values, i);
    if (x === null || y === null) return [];
    return { x: Math.max(x, xMin), y: Math.max(y, yMin), isCensored: censored.has(i) };
  });
  return {
    encoding: { y: buildChannel("y", yVariable, sideLength, isLabelled) },
    layer: buildDotLayers(
      dots,
      dots.length > 300 || sideLength < 100 ? 6 : dots.length > 60 ? 14 : 26,
    ),
  };
}

function buildHistogramLayer(
  variable: PairPlotData["variables"][number],
  isOnlyPlot: boolean,
): Layer {
  const { least: min, most: max, isLog, counts, censoredCounts } = variable;
  const { low, high } = buildVariableAxis(variable, 0);
  const [from, to] = min < max ? [min, max] : [low, high];
  const getBinEdge = (bin: number) => {
    const fraction = bin / counts.length;
    return isLog ? from * (to / from) ** fraction : from + (to - from) * fraction;
  };
  const buildBars = (heights: number[], colour: string) =>
    heights.map((count, bin) => ({ x: getBinEdge(bin), end: getBinEdge(bin + 1), count, colour }));
  const scale = { domain: [0, 1.08 * Math.max(...counts, 1)], nice: false };
  const axis = isOnlyPlot ? { title: "Samples", tickMinStep: 1, tickCount: 5 } : null;
  return {
    data: {
      values: [...buildBars(counts, detectedColour), ...buildBars(censoredCounts, censoredColour)],
    },
    mark: { type: "rect", stroke: "white", strokeWidth: 0.4 },
    encoding: {
      x2: { field: "end" },
      y: { field: "count", type: "quantitative", scale, axis },
      y2: { datum: 0 },
      fill: { field: "colour", scale: null },
    },
  };
}

/** Builds the lower triangle of a scatter plot matrix, with histograms on the diagonal. */
export function buildPairPlotSpec({ count, variables }: PairPlotData, width: number): LayerSpec {
  const variableCount = variables.length;
  const sideLength = Math.min(Math.max((width - 100) / variableCount - spacing, 60), 240);
  const buildSubplot = (row: number, column: number) => {
    const [xVariable, yVariable] = [getItem(variables, column), getItem(variables, row)];
    const layer =
      row === column
        ? buildHistogramLayer(yVariable, variableCount === 1)
        : buildScatterLayer(xVariable, yVariable, sideLength, column === 0);
    const encoding = { x: buildChannel("x", xVariable, sideLength, row === variableCount - 1) };
    return {
      width: sideLength,
      height: sideLength,
      view: { stroke: gridColour },
      encoding,
      layer: [layer],
    };
  };
  const notes = [
    variableCount > 1 && formatDownsamplingNote(getItem(variables, 0).values.length, count),
    ...formatDotNotes(variables),
    variables.some(({ censoredCounts }) => censoredCounts.some(Boolean)) &&
      "Censored results are the orange part of a histogram.",
  ];
  const spec = {
    title: buildTitle(variableCount > 1 ? "Pairs of variables" : "Histogram", notes, width),
    spacing,
    vconcat: variables.map((_, row) => ({
      bounds: "flush" as const,
      spacing,
      hconcat: variables.slice(0, row + 1).map((__, column) => buildSubplot(row, column)),
    })),
  };
  return buildCompositeSpec(spec, () =>
    variables.flatMap((variable) => buildVariableRows(variable, (i) => ({ dot: i + 1 }))),
  );
}
