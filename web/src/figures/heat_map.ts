// A heat map with labelled rows and columns.
import type { NullableNumber } from "../data";
import { gridColour, foregroundColour, attachTable, type Layer, type LayerSpec } from "./style";
import { estimateTextWidth, buildTitle, wrapText } from "./formatting";

export interface HeatMapCells {
  rows: string[];
  columns: string[];
  /** Indexed by row, then column. A row may be shorter than `columns`. */
  values: NullableNumber[][];
}

interface HeatMapOptions extends HeatMapCells {
  title: string;
  notes: (string | false)[];
  legend: string;
  /**
   * Colour scale domain; values outside it are clamped. A domain spanning 0 uses diverging hues.
   */
  domain: [number, number];
  /** Formats a cell's label. Labels are drawn only if all of them fit their cells. */
  formatLabel: (value: number) => string;
  /** Returns a symbol for a cell, which is drawn even if the labels are not. */
  getSymbol?: (row: number, column: number) => string;
}

const maxLabelWidth = 260;
const legendWidth = 110;

function buildCells({ rows, columns, values, domain, formatLabel, getSymbol }: HeatMapOptions) {
  return values.flatMap((rowValues, row) =>
    rowValues.map((value, column) => {
      const label = value === null ? "–" : formatLabel(value);
      const symbol = getSymbol?.(row, column) ?? "";
      const tooltipText = `${rows[row] ?? ""}; ${columns[column] ?? ""}: ${symbol}${label}`;
      const isDark = Math.abs(value ?? 0) > 0.65 * domain[1];
      return {
        row,
        column,
        value,
        label: symbol + label,
        sign: symbol,
        tip: tooltipText,
        ink: isDark ? "white" : foregroundColour,
      };
    }),
  );
}

/**
 * Computes the cell size and wrapped axis labels. Cells grow to fit multi-line labels, so a dense
 * map uses a larger `wrapWidth`.
 */
function computeLayout({ rows, columns }: HeatMapOptions, width: number) {
  const isDense = 24 * columns.length + maxLabelWidth + legendWidth > width;
  const wrapWidth = isDense ? 2 * maxLabelWidth : Math.min(maxLabelWidth, width / 2.5);
  const rowLabels = rows.map((row) => wrapText(row, wrapWidth));
  const availableWidth = width - Math.max(...rowLabels.flat().map(estimateTextWidth)) - legendWidth;
  const availableCellWidth = Math.min(availableWidth / columns.length, 80);
  const hasHorizontalLabels = columns.every(
    (column) => estimateTextWidth(column) <= availableCellWidth - 2,
  );
  const columnLabels = columns.map((column) => wrapText(column, wrapWidth));
  const getMaxLabelHeight = (labels: string[][]) =>
    12 * Math.max(...labels.map((lines) => lines.length));
  const cellWidth = Math.max(availableCellWidth, getMaxLabelHeight(columnLabels));
  const cellHeight = Math.max(
    Math.min(cellWidth, rows.length > 20 ? 18 : 28),
    getMaxLabelHeight(rowLabels),
  );
  return { rowLabels, columnLabels, hasHorizontalLabels, cellWidth, cellHeight };
}

function buildColourChannel({ legend, domain: [min, max] }: HeatMapOptions, height: number) {
  const stops =
    min < 0
      ? { domain: [min, 0, max], range: ["#0b4a7a", "#f7f7f7", "#a83c00"] }
      : { domain: [min, max], range: ["#dcebf5", "#0b4a7a"] };
  return {
    field: "value",
    type: "quantitative" as const,
    scale: { ...stops, interpolate: "lab" as const, clamp: true },
    legend: { title: legend, gradientLength: Math.min(Math.max(height - 20, 70), 180) },
  };
}

function buildAxisChannel(field: string, labels: string[][], labelAngle: number) {
  // Vega centres a label's first line on the cell, so offset it by half of the remaining lines.
  const labelOffset = { expr: `-6 * (length(${field}s[datum.value]) - 1)` };
  const labelExpr = `${field}s[datum.value]`;
  const axisDefaults = {
    title: null,
    ticks: false,
    domain: false,
    labelOverlap: false,
    labelPadding: 5,
  };
  return {
    field,
    type: "ordinal" as const,
    scale: { domain: labels.map((_, index) => index) },
    axis: { ...axisDefaults, labelExpr, labelAngle, labelOffset, labelLineHeight: 12 },
  };
}

export function buildHeatMapSpec(options: HeatMapOptions, width: number): LayerSpec {
  const { rowLabels, columnLabels, hasHorizontalLabels, cellWidth, cellHeight } = computeLayout(
    options,
    width,
  );
  const cells = buildCells(options);
  const labelsFit = cells.every(({ label }) => 5.6 * label.length <= cellWidth);
  const height = cellHeight * options.rows.length;
  const textLayer: Layer = {
    data: { values: cells.filter((cell) => labelsFit || cell.sign !== "") },
    mark: { type: "text", fontSize: 10 },
    encoding: {
      text: { field: labelsFit ? "label" : "sign" },
      color: { field: "ink", scale: null },
    },
  };
  return {
    title: buildTitle(options.title, options.notes, width),
    ...attachTable(() =>
      cells.map(({ row, column, value }) => ({
        row: options.rows[row],
        column: options.columns[column],
        value,
      })),
    ),
    params: [
      { name: "rows", value: rowLabels },
      { name: "columns", value: columnLabels },
    ],
    width: cellWidth * options.columns.length,
    height,
    encoding: {
      x: buildAxisChannel("column", columnLabels, hasHorizontalLabels ? 0 : -90),
      y: buildAxisChannel("row", rowLabels, 0),
      tooltip: { field: "tip" },
    },
    layer: [
      {
        data: { values: cells.filter((cell) => cell.value === null) },
        mark: {
          type: "point",
          shape: "M-1,-1L1,1M-1,1L1,-1",
          color: gridColour,
          size: labelsFit ? 0 : 50,
        },
      },
      {
        data: { values: cells.filter((cell) => cell.value !== null) },
        mark: { type: "rect", stroke: "white", strokeWidth: 0.7 },
        encoding: { fill: buildColourChannel(options, height) },
      },
      textLayer,
    ],
  };
}

/** Formats `value` with a Unicode minus sign, which is omitted if the value rounds to zero. */
export function formatSigned(value: number, decimals: number): string {
  const magnitude = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(magnitude) > 0 ? `−${magnitude}` : magnitude;
}
