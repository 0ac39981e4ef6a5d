import type { RowChartData } from "../data";
import { layOutLabelledRows } from "./labelled_rows";
import {
  mutedColour,
  foregroundColour,
  getModelStyle,
  attachTable,
  type Layer,
  type LayerSpec,
} from "./style";
import { formatSignificant, buildTitle, wrapText } from "./formatting";

const maxLabelledRows = 64;

function getLegendKeys({ marks }: RowChartData): string[] {
  return [...new Set(marks.map((mark) => mark.key))];
}

/** Offsets the marks of a row vertically by `key`, so that they do not overlap. */
function positionMarks(panel: RowChartData) {
  const keys = getLegendKeys(panel);
  return panel.marks.map(({ row, value, model, key }) => ({
    ...getModelStyle(model),
    key,
    x: Math.max(value, panel.floor ?? value),
    y: row + (0.7 * (keys.indexOf(key) - (keys.length - 1) / 2)) / keys.length,
    label: formatSignificant(value),
    tip: `${[panel.rows[row], key].filter(Boolean).join(", ")}: ${formatSignificant(value)}`,
  }));
}

type PositionedMarks = ReturnType<typeof positionMarks>;

function buildBarLayers(values: PositionedMarks): Layer[] {
  return [
    {
      data: { values },
      mark: { type: "bar", orient: "horizontal", size: 13 },
      encoding: { color: { field: "colour", scale: null } },
    },
    {
      data: { values: values.map((value) => ({ ...value, x: Math.max(value.x, 0) })) },
      mark: { type: "text", align: "left", dx: 4 },
      encoding: { text: { field: "label" } },
    },
  ];
}

function buildDotLayer(values: PositionedMarks, keys: string[], size: number): Layer {
  const buildStyleChannel = (field: "colour" | "shape") => {
    if (keys.includes("")) return { field, scale: null };
    const range = keys.map((key) => values.find((value) => value.key === key)?.[field] ?? "");
    const legend = { title: null, orient: "bottom", columns: 2 } as const;
    return { field: "key", scale: { domain: keys, range }, legend };
  };
  return {
    data: { values },
    mark: { type: "point", filled: true, size, opacity: 0.85 },
    encoding: {
      color: buildStyleChannel("colour"),
      shape: buildStyleChannel("shape"),
      tooltip: { field: "tip" },
    },
  };
}

/** Builds a y axis of ranks, for charts with more than `maxLabelledRows` rows. */
function layOutRankAxis(rowCount: number, width: number) {
  const scale = { domain: [-0.5, rowCount - 0.5], reverse: true, nice: false };
  const axis = { title: `Worst to best, of ${rowCount}`, tickCount: 5 };
  return {
    frame: { width: width - 70, height: 280 },
    y: { field: "y", type: "quantitative" as const, scale, axis },
  };
}

function buildXChannel({ axis, floor, least: min, hasBars }: RowChartData, width: number) {
  // Scores with a `floor` have a maximum of 1. All panels of a figure share the same domain.
  const extent = floor === null ? { zero: hasBars } : { domain: [Math.max(min, floor), 1] };
  const scale = { ...extent, padding: hasBars ? 0 : 10 };
  const title = wrapText(axis, width);
  return { field: "x", type: "quantitative" as const, scale, axis: { title, tickCount: 4 } };
}

/** Draws the line at x = 0, and row separators if there are several `keys`. */
function buildGuideLayers(
  { floor, rows }: RowChartData,
  keys: string[],
  frame: Record<"width" | "height", number>,
): Layer[] {
  const separators = keys.length > 1 ? rows.slice(1).map((_, row) => ({ y: row + 0.5 })) : [];
  return [
    {
      data: { values: separators },
      mark: { type: "rule", color: mutedColour, strokeWidth: 0.5 },
      encoding: { x: { value: 0 }, x2: { value: frame.width } },
    },
    {
      data: { values: floor === null ? [] : [{ x: 0 }] },
      mark: { type: "rule", color: foregroundColour },
      encoding: { y: { value: 0 }, y2: { value: frame.height } },
    },
  ];
}

/** Builds a bar chart or dot plot with labelled rows. */
export function buildRowChartSpec(panel: RowChartData, width: number): LayerSpec {
  const { floor, hasBars } = panel;
  const values = positionMarks(panel);
  const keys = getLegendKeys(panel);
  const isLabelled = panel.rows.length <= maxLabelledRows;
  const { frame, y } = isLabelled
    ? layOutLabelledRows(
        panel.rows,
        Math.min(width, 640),
        Math.max(hasBars ? 20 : 0, 10 * keys.length),
      )
    : layOutRankAxis(panel.rows.length, width);
  const clampedCount = panel.marks.filter((mark) => floor !== null && mark.value < floor).length;
  const note =
    clampedCount > 0 &&
    `Values below ${formatSignificant(floor)} (${clampedCount} of them) are drawn at ${formatSignificant(floor)}.`;
  return {
    ...frame,
    ...attachTable(() =>
      panel.marks.map(({ row, key, value }) => ({ of: panel.rows[row], model: key, value })),
    ),
    title: buildTitle(panel.title || " ", [note], width),
    encoding: {
      x: buildXChannel(panel, frame.width),
      y: { ...y, axis: { ...y.axis, grid: !hasBars && keys.length === 1 } },
    },
    layer: [
      ...buildGuideLayers(panel, keys, frame),
      ...(hasBars ? buildBarLayers(values) : [buildDotLayer(values, keys, isLabelled ? 60 : 16)]),
    ],
  };
}
