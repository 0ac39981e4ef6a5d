// The registry of spec builders, keyed by the figure kinds stored in reports.

import { buildChordSpec } from "./chord";
import { buildCircosSpec } from "./circos";
import { buildConfusionMatrixSpec } from "./confusion";
import { buildCorrelationSpec } from "./correlations";
import {
  buildCumulativeGainSpec,
  buildPrecisionRecallSpec,
  buildReliabilitySpec,
  buildRocSpec,
} from "./curves";
import { buildDependenceSpec } from "./dependence";
import { buildBoxPlotSpec, buildViolinSpec } from "./distributions";
import { buildGroupErrorsSpec } from "./group_errors";
import { buildForcePlotSpec } from "./force";
import { buildMissingValuesSpec } from "./missing_values";
import {
  buildAccuracyProfileSpec,
  buildEnrichmentSpec,
  buildGradeConfusionSpec,
  buildValidationScatterSpec,
} from "./grading";
import { buildVariableSeriesSpec } from "./variable_series";
import {
  buildIndexSeriesSpec,
  buildIndexComponentsSpec,
  buildIndexStationsSpec,
} from "./index_figures";
import { buildFeatureSetsSpec } from "./feature_sets";
import { buildMapSpec } from "./map";
import { buildPairPlotSpec } from "./pairs";
import { buildParallelCoordinatesSpec } from "./parallel_coordinates";
import { buildResidualsSpec, buildResidualSeriesSpec } from "./residuals";
import { buildRowChartSpec } from "./row_chart";
import { buildScatterSpec } from "./scatter";
import { buildSeriesSpec } from "./series";
import { buildShapBarSpec } from "./shap_bar";
import { buildShapBeeswarmSpec } from "./shap_beeswarm";
import { buildStackedBarSpec } from "./stacked_bars";
import type { LayerSpec, FigureContext } from "./style";
import { buildTaylorSpec } from "./taylor";
import { buildUmapSpec } from "./umap";
import { buildWaterfallSpec } from "./waterfall";
import { buildZScoreSpec } from "./z_scores";

// Figures that use their article's shared `Analysis`.
const analysisFigureBuilders = new Map<
  string,
  (context: FigureContext, panelData: never) => LayerSpec
>([
  ["box", buildBoxPlotSpec],
  ["chord", buildChordSpec],
  ["circos", buildCircosSpec],
  ["dependence", buildDependenceSpec],
  ["force", buildForcePlotSpec],
  ["residual_series", buildResidualSeriesSpec],
  ["residuals", buildResidualsSpec],
  ["scatter", (context) => buildScatterSpec(context, -1)],
  ["scatter_training", (context) => buildScatterSpec(context, 0)],
  ["scatter_validation", buildValidationScatterSpec],
  ["series", buildSeriesSpec],
  ["shap_bar", buildShapBarSpec],
  ["shap_beeswarm", buildShapBeeswarmSpec],
  ["taylor", buildTaylorSpec],
  ["violin", buildViolinSpec],
  ["waterfall", buildWaterfallSpec],
]);

// Figures that use only their own panel data.
const standaloneFigureBuilders = new Map<string, (panelData: never, width: number) => LayerSpec>([
  ["accuracy_profile", buildAccuracyProfileSpec],
  ["class_counts", buildStackedBarSpec],
  ["confusion", buildConfusionMatrixSpec],
  ["correlations", buildCorrelationSpec],
  ["enrichment", buildEnrichmentSpec],
  ["errors", buildGroupErrorsSpec],
  ["found", buildCumulativeGainSpec],
  ["gaps", buildMissingValuesSpec],
  ["grade_confusion", buildGradeConfusionSpec],
  ["histories", buildVariableSeriesSpec],
  ["index_history", buildIndexSeriesSpec],
  ["index_parts", buildIndexComponentsSpec],
  ["index_stations", buildIndexStationsSpec],
  ["input_sets", buildFeatureSetsSpec],
  ["map", buildMapSpec],
  ["pairs", buildPairPlotSpec],
  ["precision_recall", buildPrecisionRecallSpec],
  ["profiles", buildParallelCoordinatesSpec],
  ["reliability", buildReliabilitySpec],
  ["roc", buildRocSpec],
  ["rows", buildRowChartSpec],
  ["umap", buildUmapSpec],
  ["z_scores", buildZScoreSpec],
]);

export function buildSpecForKind(
  kind: string,
  panelData: unknown,
  width: number,
  context: FigureContext | null,
) {
  const spec =
    standaloneFigureBuilders.get(kind)?.(panelData as never, width) ??
    (context && analysisFigureBuilders.get(kind)?.(context, panelData as never));
  if (!spec) throw new RangeError(`There is no figure of the kind "${kind}" here.`);
  return spec;
}
