import { getItem } from "../data";
import {
  buildShapDot,
  createShapBuilder,
  computeNormalisedRanks,
  type FeatureShap,
  type Explanation,
  type OutputSelector,
} from "./shap_common";
import { layOutLabelledRows } from "./labelled_rows";
import { findStrongestInteraction } from "./interactions";
import { formatCensoredNote, formatLogClampNote, computeLogTicks, buildValueAxis } from "./points";
import { fitsLegend, legendWidth, buildRankedDotLayers } from "./ranked_dots";
import { downsampleIndices } from "./samples";
import { attachShapTable, buildSwarmDots } from "./shap_beeswarm";
import { mutedColour, buildPlaceholderSpec, type Layer, type LayerSpec } from "./style";
import {
  formatOutlierNote,
  formatDownsamplingNote,
  buildTitle,
  appendUnit,
  wrapText,
} from "./formatting";

const height = 190;
const maxDotCount = 400;
const maxCategoryCount = 12;

const zeroLineLayer: Layer = {
  data: { values: [{ shap: 0 }] },
  mark: { type: "rule", color: mutedColour },
};

/** `sampleIndices` lists the samples for which `feature` is not missing. */
interface DependencePlot {
  explanation: Explanation;
  feature: FeatureShap;
  sampleIndices: number[];
  colourNote: string | false;
  buildLayers: (dots: { place: number; isCensored: boolean }[], height: number) => Layer[];
}

function buildShapChannel({ axis: axisTitle }: Explanation, axisLength: number) {
  return {
    field: "shap",
    type: "quantitative" as const,
    axis: { title: wrapText(axisTitle, axisLength), tickCount: 5 },
  };
}

/**
 * Returns a symlog axis (linear near zero) for skewed `values` with many zeros, which a log axis
 * cannot show. Returns undefined if any value is negative, or if the maximum is at most 20 times
 * the median positive value.
 */
function buildSymlogAxis(values: number[]) {
  const positive = values.filter((value) => value > 0).sort((a, b) => a - b);
  const [median = 0, max = 0] = [positive[positive.length >> 1], positive.at(-1)];
  if (Math.min(...values) < 0 || max <= 20 * median) return undefined;
  return {
    low: 0,
    scale: {
      type: "symlog" as const,
      constant: median / 4,
      domain: [0, max],
      nice: false,
      padding: 6,
    },
    axis: { values: [0, ...computeLogTicks(median / 4, max, 5)], format: ",~r" },
  };
}

function buildNumericSpec(
  { explanation, feature, sampleIndices, colourNote, buildLayers }: DependencePlot,
  width: number,
): LayerSpec {
  const { analysis, title } = explanation;
  const getValue = (i: number) => Number(feature.value[i]);
  const symlogAxis = feature.isSkewed ? undefined : buildSymlogAxis(sampleIndices.map(getValue));
  const inRangeIndices = sampleIndices.filter(
    (i) =>
      feature.isSkewed ||
      symlogAxis !== undefined ||
      (getValue(i) >= feature.usual[0] && getValue(i) <= feature.usual[1]),
  );
  const plottedIndices = downsampleIndices(inRangeIndices.map(getValue), maxDotCount).map((i) =>
    getItem(inRangeIndices, i),
  );
  const { low, scale, axis } =
    symlogAxis ?? buildValueAxis(plottedIndices.map(getValue), feature.isSkewed);
  const dots = plottedIndices.map((i) => ({
    ...buildShapDot(analysis, feature, i),
    place: i,
    value: Math.max(getValue(i), low),
  }));
  const missingCount = analysis.explained.drawn - sampleIndices.length;
  const plotWidth = Math.min(width, 520) - 60 - legendWidth;
  const notes = [
    (dots.length < inRangeIndices.length || analysis.explained.drawn < analysis.explained.count) &&
      formatDownsamplingNote(dots.length, analysis.explained.count),
    missingCount > 0 && `Left off, as not measured: ${missingCount}.`,
    formatOutlierNote(sampleIndices.length - inRangeIndices.length),
    formatCensoredNote(dots),
    colourNote,
    formatLogClampNote(plottedIndices.map(getValue), feature.isSkewed),
  ];
  const x = {
    field: "value",
    type: "quantitative" as const,
    scale,
    axis: { ...axis, title: wrapText(appendUnit(feature.name, feature.unit), plotWidth) },
  };
  return {
    title: buildTitle(title, notes, width),
    width: plotWidth,
    height,
    encoding: { y: buildShapChannel(explanation, height) },
    layer: [zeroLineLayer, { encoding: { x }, layer: buildLayers(dots, height) }],
  };
}

function buildCategoricalSpec(
  { explanation, feature, sampleIndices, colourNote, buildLayers }: DependencePlot,
  width: number,
): LayerSpec {
  const categories = feature.categories
    .map((name, index) => ({
      name,
      indices: sampleIndices.filter((i) => feature.value[i] === index),
    }))
    .filter(({ indices }) => indices.length > 0)
    .sort((a, b) => b.indices.length - a.indices.length);
  const plottedCategories = categories.slice(0, maxCategoryCount);
  const { frame, y } = layOutLabelledRows(
    plottedCategories.map(({ name }) => name),
    Math.min(width, 520) - legendWidth,
    Math.max(24, height / (plottedCategories.length + 1)),
  );
  const shapRange = Math.max(...feature.shap) - Math.min(...feature.shap);
  const dots = plottedCategories.flatMap(({ indices }, row) =>
    buildSwarmDots(explanation, feature, indices, row, shapRange),
  );
  const truncationNote =
    plottedCategories.length < categories.length
      ? `: the ${plottedCategories.length} commonest of ${categories.length}`
      : "";
  const notes = [
    `By ${feature.name}${truncationNote}.`,
    colourNote,
    formatDownsamplingNote(dots.length, explanation.analysis.explained.count),
  ];
  return {
    ...frame,
    title: buildTitle(explanation.title, notes, width),
    encoding: { x: buildShapChannel(explanation, frame.width) },
    layer: [zeroLineLayer, { encoding: { y }, layer: buildLayers(dots, frame.height) }],
  };
}

/**
 * Builds a SHAP dependence plot: one feature's SHAP values against its values. `rank` selects the
 * feature, with 0 the most important.
 */
export const buildDependenceSpec = createShapBuilder<OutputSelector & { rank: number }>(
  (explanation, { width }, { rank }) => {
    const feature = explanation.features[rank];
    const sampleIndices = [...(feature?.value.keys() ?? [])].filter(
      (i) => i < explanation.analysis.explained.drawn && feature?.value[i] !== null,
    );
    if (feature === undefined || sampleIndices.length === 0) {
      return buildPlaceholderSpec(
        explanation.title,
        feature ? `No sample here has a value of ${feature.name}.` : "It has no more inputs.",
        width,
      );
    }
    const interactingFeature = findStrongestInteraction(explanation, feature);
    const ranks = interactingFeature ? computeNormalisedRanks(interactingFeature) : [];
    const buildLayers: DependencePlot["buildLayers"] = (dots, axisLength) =>
      buildRankedDotLayers(
        dots.map((dot) => ({ ...dot, rank: ranks[dot.place] ?? null })),
        interactingFeature?.name ?? "",
        axisLength,
      );
    const colourNote =
      interactingFeature !== undefined &&
      !fitsLegend(interactingFeature.name) &&
      `Colour: ${interactingFeature.name}.`;
    const buildSpec = feature.categories.length > 0 ? buildCategoricalSpec : buildNumericSpec;
    return {
      ...buildSpec({ explanation, feature, sampleIndices, colourNote, buildLayers }, width),
      ...attachShapTable(explanation, [feature]),
    };
  },
);
