import { buildHeatMapSpec, formatSigned, type HeatMapCells } from "./heat_map";
import { censoredLegendText } from "./points";
import type { LayerSpec } from "./style";

/**
 * Builds a heat map of the outliers' z-scores. `cells.censored` lists, for each row, the columns
 * whose value is a substitute for a censored result.
 */
export function buildZScoreSpec(
  cells: HeatMapCells & { censored: number[][] },
  width: number,
): LayerSpec {
  const values = cells.values.flat();
  const colourLimit = 5;
  return buildHeatMapSpec(
    {
      ...cells,
      title: "Z-scores of the outliers",
      notes: [
        cells.censored.flat().length > 0 && censoredLegendText,
        values.includes(null) && "A cell with no colour is a gap.",
        values.some((z) => Math.abs(z ?? 0) > colourLimit) &&
          `The colours stop at ±${colourLimit}.`,
      ],
      legend: "z-score",
      domain: [-colourLimit, colourLimit],
      formatLabel: (z) => formatSigned(z, Math.abs(z) < 9.95 ? 1 : 0),
      getSymbol: (row, column) => (cells.censored[row]?.includes(column) ? "▽" : ""),
    },
    width,
  );
}
