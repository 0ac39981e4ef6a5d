import { buildHeatMapSpec, type HeatMapCells } from "./heat_map";
import type { LayerSpec } from "./style";

/** Builds a heat map of the percentage of missing values, by variable and period. */
export function buildMissingValuesSpec(cells: HeatMapCells, width: number): LayerSpec {
  return buildHeatMapSpec(
    {
      ...cells,
      title: "Where the gaps are",
      notes: [cells.values.flat().includes(null) && "A stretch with no colour has no samples."],
      legend: "Missing (%)",
      domain: [0, 100],
      formatLabel: (percentage) =>
        percentage === 0 ? "" : Math.max(Math.floor(percentage), 1).toFixed(0),
    },
    width,
  );
}
