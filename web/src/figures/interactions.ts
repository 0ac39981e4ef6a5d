// Finds the numeric feature that interacts most strongly with a given feature.
import { getItem } from "../data";
import type { FeatureShap, Explanation } from "./shap_common";

/** Returns the Pearson correlation of `pairs`, or 0 if it is undefined. */
function computeCorrelation(pairs: (readonly [number, number])[]): number {
  const computeMean = (column: 0 | 1) =>
    pairs.reduce((sum, pair) => sum + pair[column], 0) / pairs.length;
  const means = [computeMean(0), computeMean(1)] as const;
  const computeCrossMoment = (a: 0 | 1, b: 0 | 1) =>
    pairs.reduce((sum, pair) => sum + (pair[a] - means[a]) * (pair[b] - means[b]), 0);
  return (
    computeCrossMoment(0, 1) / Math.sqrt(computeCrossMoment(0, 0) * computeCrossMoment(1, 1)) || 0
  );
}

/**
 * Sums the absolute correlation between `candidate`'s values and `feature`'s SHAP values over
 * windows of samples with similar `feature` values. Within a window, variation in the SHAP values
 * indicates an interaction.
 */
function estimateInteractionStrength(feature: FeatureShap, candidate: FeatureShap): number {
  const completeIndices = [...feature.value.keys()].filter(
    (i) => feature.value[i] !== null && candidate.value[i] !== null,
  );
  completeIndices.sort((i, j) => Number(feature.value[i]) - Number(feature.value[j]));
  const windowSize = Math.min(Math.max(Math.floor(completeIndices.length / 10), 5), 50);
  let sum = 0;
  for (let start = 0; start + windowSize <= completeIndices.length; start += windowSize) {
    const windowIndices = completeIndices.slice(start, start + windowSize);
    sum += Math.abs(
      computeCorrelation(
        windowIndices.map((i) => [Number(candidate.value[i]), getItem(feature.shap, i)]),
      ),
    );
  }
  return sum;
}

/**
 * Uses the stored interaction values if there are any, and otherwise an estimate. Returns undefined
 * if no numeric feature has a positive strength.
 */
export function findStrongestInteraction(
  { features, output }: Explanation,
  feature: FeatureShap,
): FeatureShap | undefined {
  const getStrength = (candidate: FeatureShap) =>
    output.interactions?.[feature.position]?.[candidate.position] ??
    estimateInteractionStrength(feature, candidate);
  return features
    .filter((candidate) => candidate !== feature && candidate.categories.length === 0)
    .map((candidate) => ({ other: candidate, strength: getStrength(candidate) }))
    .filter((entry) => entry.strength > 0)
    .sort((a, b) => b.strength - a.strength)[0]?.other;
}
