// Horizontal box plots, one per row, for a figure whose x channel uses the field `x`.
import type { BoxPlotStats } from "../data";
import { foregroundColour, type Layer } from "./style";
import { formatSignificant } from "./formatting";

export function getBoxLevels({ levels }: BoxPlotStats, floor = -Infinity) {
  const getLevel = (level: 0 | 1 | 2 | 3 | 4) => Math.max(levels[level], floor);
  return {
    low_whisker: getLevel(0),
    first_quartile: getLevel(1),
    median: getLevel(2),
    third_quartile: getLevel(3),
    high_whisker: getLevel(4),
  };
}

export function formatBoxTooltip(
  name: string,
  { levels: [, firstQuartile, median, thirdQuartile] }: BoxPlotStats,
): string {
  return `${name}: median ${formatSignificant(median)}, middle half ${formatSignificant(firstQuartile)} to ${formatSignificant(thirdQuartile)}`;
}

/**
 * `thickness` is the box height in pixels. Values below `floor` are clamped to it, for log axes.
 */
export function buildBoxLayers(
  boxes: (BoxPlotStats & { colour: string; tip: string })[],
  thickness: number,
  floor = -Infinity,
): Layer[] {
  const data = {
    values: boxes.map((box, y) => ({
      ...getBoxLevels(box, floor),
      y,
      colour: box.colour,
      tip: box.tip,
    })),
  };
  const buildEncoding = (field: string) => ({
    x: { field, type: "quantitative" as const },
    tooltip: { field: "tip" },
  });
  return [
    {
      data,
      mark: { type: "rule", color: foregroundColour },
      encoding: { ...buildEncoding("low_whisker"), x2: { field: "high_whisker" } },
    },
    {
      data,
      mark: {
        type: "bar",
        orient: "horizontal",
        size: thickness,
        stroke: foregroundColour,
        strokeWidth: 0.7,
      },
      encoding: {
        ...buildEncoding("first_quartile"),
        x2: { field: "third_quartile" },
        fill: { field: "colour", scale: null },
      },
    },
    {
      data,
      mark: {
        type: "tick",
        orient: "vertical",
        size: thickness,
        thickness: 2,
        color: "white",
        opacity: 1,
      },
      encoding: buildEncoding("median"),
    },
  ];
}
