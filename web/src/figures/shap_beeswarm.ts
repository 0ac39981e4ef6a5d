import { getItem } from "../data";
import {
  buildShapDot,
  createShapBuilder,
  formatFeatureCountNote,
  computeNormalisedRanks,
  getFeatureValue,
  type FeatureShap,
  type Explanation,
  type OutputSelector,
} from "./shap_common";
import { layOutLabelledRows } from "./labelled_rows";
import { legendWidth, buildRankedDotLayers } from "./ranked_dots";
import { getSampleIdentifiers, downsampleIndices } from "./samples";
import { mutedColour, attachTable } from "./style";
import { buildTitle, wrapText } from "./formatting";

const maxDotsPerRow = 250;
const maxFeaturesPerClass = 10;
const swarmBinCount = 80;

/**
 * Returns a vertical offset in [-1, 1] for each value, which separates it from the other values in
 * its bin of width `binWidth`.
 */
function computeSwarmOffsets(values: number[], binWidth: number): number[] {
  const binCounts = new Map<number, number>();
  const levels = values.map((value) => {
    const bin = binWidth > 0 ? Math.round(value / binWidth) : 0;
    const indexInBin = binCounts.get(bin) ?? 0;
    binCounts.set(bin, indexInBin + 1);
    return Math.ceil(indexInBin / 2) * (indexInBin % 2 === 0 ? -1 : 1);
  });
  // The minimum of 4 keeps the dots of a sparse swarm adjacent instead of spread over the row.
  const maxLevel = Math.max(4, ...levels.map(Math.abs));
  return levels.map((level) => level / maxLevel);
}

/** Builds the dots of one feature, centred on row `y`. `shapRange` is the extent of the x axis. */
export function buildSwarmDots(
  { analysis }: Explanation,
  feature: FeatureShap,
  sampleIndices: number[],
  y: number,
  shapRange: number,
) {
  const offsets = computeSwarmOffsets(
    sampleIndices.map((i) => getItem(feature.shap, i)),
    shapRange / swarmBinCount,
  );
  return sampleIndices.map((i, dotIndex) => ({
    ...buildShapDot(analysis, feature, i),
    place: i,
    y: y + 0.4 * getItem(offsets, dotIndex),
  }));
}

/**
 * Attaches an export table of the SHAP values of `features`, with one row per sample and feature.
 */
export function attachShapTable({ analysis: { explained } }: Explanation, features: FeatureShap[]) {
  return attachTable(() =>
    features.flatMap((feature) =>
      feature.shap.slice(0, explained.drawn).map((shap, i) => ({
        ...getSampleIdentifiers(explained, i),
        input: feature.name,
        value: getFeatureValue(feature, i),
        shap,
      })),
    ),
  );
}

/** Builds a beeswarm plot of each sample's SHAP value for each feature. */
export const buildShapBeeswarmSpec = createShapBuilder<OutputSelector>((explanation, { width }) => {
  const { analysis, title, axis: axisTitle, shap } = explanation;
  const { drawn: plottedCount, count } = analysis.explained;
  const features = explanation.features.slice(
    0,
    analysis.classes ? maxFeaturesPerClass : undefined,
  );
  const names = features.map(({ name }) => name);
  const rowHeight = names.length > (analysis.classes ? 6 : 12) ? 24 : 32;
  const { frame, y } = layOutLabelledRows(
    names,
    Math.min(width, 640) - legendWidth + 20,
    rowHeight,
  );
  const shapRange =
    Math.max(...features.map((feature) => Math.max(...feature.shap))) -
    Math.min(...features.map((feature) => Math.min(...feature.shap)));
  const dots = features.flatMap((feature, row) => {
    const ranks = computeNormalisedRanks(feature);
    const sampleIndices = downsampleIndices(feature.shap.slice(0, plottedCount), maxDotsPerRow);
    return buildSwarmDots(explanation, feature, sampleIndices, row, shapRange).map((dot) => ({
      ...dot,
      isCensored: false,
      rank: getItem(ranks, dot.place),
    }));
  });
  const dotsPerRow = Math.min(plottedCount, maxDotsPerRow);
  const downsamplingNote =
    dotsPerRow < count ? `, of which about ${dotsPerRow} are drawn in a row` : "";
  return {
    ...frame,
    ...attachShapTable(explanation, features),
    title: buildTitle(
      title,
      [`n = ${count}${downsamplingNote}. ${formatFeatureCountNote(names.length, shap) || ""}`],
      width,
    ),
    encoding: {
      x: {
        field: "shap",
        type: "quantitative",
        axis: { title: wrapText(axisTitle, frame.width), grid: false, tickCount: 5 },
      },
    },
    layer: [
      { data: { values: [{ shap: 0 }] }, mark: { type: "rule", color: mutedColour } },
      { encoding: { y }, layer: buildRankedDotLayers(dots, "Input value", frame.height) },
    ],
  };
});
