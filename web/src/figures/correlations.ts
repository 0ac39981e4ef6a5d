import type { CorrelationData } from "../variables";
import { buildHeatMapSpec, formatSigned } from "./heat_map";
import type { LayerSpec } from "./style";

/** Builds a heat map of the lower triangle of the correlation matrix. */
export function buildCorrelationSpec(
  { legend, names, triangle }: CorrelationData,
  width: number,
): LayerSpec {
  const hasMissing = triangle.flat().includes(null);
  return buildHeatMapSpec(
    {
      title: "Correlations",
      notes: [
        hasMissing &&
          "A pair with no colour shares under three samples, or has a constant or never-detected variable.",
      ],
      rows: names.slice(1),
      columns: names.slice(0, -1),
      values: triangle,
      legend,
      domain: [-1, 1],
      formatLabel: (value) => formatSigned(value, 2),
    },
    width,
  );
}
