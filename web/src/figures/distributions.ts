// Distributions of the observations and of each learner's predictions on the holdout partition.
import { getBestModelPerLearner, getItem, type Analysis } from "../data";
import { buildBoxLayers, formatBoxTooltip, getBoxLevels } from "./box_plot";
import { layOutLabelledRows } from "./labelled_rows";
import { buildValueAxis } from "./points";
import {
  mutedColour,
  foregroundColour,
  getModelStyle,
  attachTable,
  type Layer,
  type LayerSpec,
  type FigureContext,
} from "./style";
import { buildTitle, appendUnit, wrapText } from "./formatting";

export function computeDistributions(analysis: Analysis) {
  const partition = getItem(analysis.parts, -1);
  const predictions = getBestModelPerLearner(analysis).map(({ name, title, parts }) => {
    const { spread: distribution, predicted } = getItem(parts, -1);
    return { title, colour: getModelStyle(name).colour, spread: distribution, values: predicted };
  });
  const series = [
    { title: "Observed", colour: "#4d5863", spread: partition.spread, values: partition.observed },
    ...predictions,
  ];
  const rows = series.flatMap(({ spread: distribution, ...rest }) =>
    distribution ? [{ ...rest, ...distribution }] : [],
  );
  // Without `floor`, one prediction near zero would extend a log axis over empty decades.
  const floor = partition.isSkewed
    ? Math.min(...partition.observed.filter((value) => value > 0)) / 3
    : -Infinity;
  const allValues = rows.flatMap(({ levels, outliers, places: positions }) => [
    ...levels,
    ...outliers,
    ...positions,
  ]);
  const note = Math.min(...allValues) < floor && "Lower values lie on the edge of the log axis.";
  return {
    partition,
    rows,
    note,
    ...buildValueAxis(
      allValues.map((value) => Math.max(value, floor)),
      partition.isSkewed,
    ),
  };
}

type Distributions = ReturnType<typeof computeDistributions>;

function createDistributionBuilder(buildLayers: (distributions: Distributions) => Layer[]) {
  return ({ analysis, width }: FigureContext): LayerSpec => {
    const distributions = computeDistributions(analysis);
    const { partition, rows, scale, axis, low, note } = distributions;
    const { frame, y } = layOutLabelledRows(
      rows.map(({ title }) => title),
      Math.min(width, 640) + 20,
      36,
    );
    const title = wrapText(appendUnit(analysis.target, analysis.unit), frame.width);
    const median = { x: Math.max(partition.spread?.levels[2] ?? low, low) };
    return {
      ...frame,
      ...attachTable(() => rows.map((row) => ({ of: row.title, ...getBoxLevels(row) }))),
      title: buildTitle(
        `${partition.title} samples`,
        [`n = ${partition.count}. Dashed: the observed median.`, note],
        width,
      ),
      encoding: { x: { field: "x", type: "quantitative", scale, axis: { ...axis, title } } },
      layer: [
        {
          data: { values: [median] },
          mark: { type: "rule", color: mutedColour, strokeDash: [4, 3] },
        },
        {
          encoding: { y: { ...y, axis: { ...y.axis, grid: false } } },
          layer: buildLayers(distributions),
        },
      ],
    };
  };
}

export const buildBoxPlotSpec = createDistributionBuilder(({ rows, low }) => {
  const outliers = rows.flatMap(({ outliers, colour }, y) =>
    outliers.map((x) => ({ x: Math.max(x, low), y, colour })),
  );
  return [
    ...buildBoxLayers(
      rows.map((row) => ({ ...row, tip: formatBoxTooltip(row.title, row) })),
      18,
      low,
    ),
    {
      data: { values: outliers },
      mark: { type: "point", size: 16, strokeWidth: 1 },
      encoding: { color: { field: "colour", scale: null } },
    },
  ];
});

export const buildViolinSpec = createDistributionBuilder(({ rows, low }) => {
  const outlines = rows.flatMap(({ places: positions, heights, colour }, row) =>
    positions.map((x, i) => ({
      x: Math.max(x, low),
      row,
      colour,
      y: row - 0.45 * getItem(heights, i),
      y2: row + 0.45 * getItem(heights, i),
    })),
  );
  return [
    {
      data: { values: outlines },
      mark: { type: "area", orient: "vertical", opacity: 0.75 },
      encoding: {
        y2: { field: "y2" },
        detail: { field: "row" },
        color: { field: "colour", scale: null },
      },
    },
    ...buildBoxLayers(
      rows.map((row) => ({
        ...row,
        colour: foregroundColour,
        tip: formatBoxTooltip(row.title, row),
      })),
      5,
      low,
    ),
  ];
});
