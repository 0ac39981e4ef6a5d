// The steps from a model's base value to one sample's prediction or class probability.
import { getItem, type Analysis, type ShapResult } from "../data";
import { getFeature, formatFeatureValue } from "./shap_common";
import { formatSampleName } from "./samples";
import { formatWithUnit } from "./formatting";

const maxStepCount = 8;

export interface WaterfallStep {
  label: string;
  from: number;
  to: number;
}

/**
 * Converts the outputs' `totals` to the prediction for regression, or to the probability of
 * `classIndex` for classification.
 */
function toOutputScale(totals: number[], classIndex: number): number {
  const selectedTotal = getItem(totals, classIndex);
  if (totals.length === 1) return selectedTotal;
  // With two classes, each total is already the full log-odds, so the other logit is 0.
  const logits = totals.length === 2 ? [selectedTotal, 0] : totals;
  return 1 / logits.reduce((sum, total) => sum + Math.exp(total - selectedTotal), 0);
}

/**
 * Returns the index, among the explained samples, of `selectedSample`. The default is the holdout
 * sample with the best model's highest prediction.
 */
export function getDisplayedSampleIndex(
  { explained, models, classes }: Analysis,
  selectedSample?: number,
): number {
  if (selectedSample !== undefined) return explained.index.indexOf(selectedSample);
  const outputs = getItem(models, 0).shap?.outputs ?? [];
  const hasHoldout = explained.isHeldOut.includes(true);
  const predictions = explained.isHeldOut.map((isHoldout, i) =>
    isHoldout === hasHoldout
      ? toOutputScale(
          outputs.map(({ total }) => getItem(total, i)),
          classes?.concern ?? 0,
        )
      : -Infinity,
  );
  return predictions.indexOf(Math.max(...predictions));
}

/** Describes a sample, for example "Row 12, Weir (held out): observed 3.20 mg/L." */
export function formatSampleNote(
  { explained, classes, unit }: Analysis,
  sampleIndex: number,
): string {
  const observed = getItem(explained.observed, sampleIndex);
  const valueLabel =
    explained.isCensored[sampleIndex] && !classes ? "censored, taken as" : "observed";
  const partition = explained.isHeldOut[sampleIndex] ? "held out" : "training";
  return `${formatSampleName(explained, sampleIndex)} (${partition}): ${valueLabel} ${classes?.names[observed] ?? formatWithUnit(observed, unit)}.`;
}

/**
 * Returns one step per feature, by descending absolute SHAP value summed over all outputs. If there
 * are more than `maxStepCount` features, the last step combines the remainder.
 */
export function computeWaterfallSteps(
  analysis: Analysis,
  shap: ShapResult,
  sampleIndex: number,
  classIndex: number,
): WaterfallStep[] {
  const contributions = shap.inputs.map((key, position) => ({
    label: formatFeatureValue(getFeature(analysis, key), sampleIndex),
    shapValues: shap.outputs.map((output) => getItem(getItem(output.shap, position), sampleIndex)),
  }));
  const sumAbsoluteShap = ({ shapValues }: { shapValues: number[] }) =>
    shapValues.reduce((sum, shapValue) => sum + Math.abs(shapValue), 0);
  contributions.sort((a, b) => sumAbsoluteShap(b) - sumAbsoluteShap(a));
  const topContributions = contributions.slice(
    0,
    shap.inputCount > maxStepCount ? maxStepCount - 1 : maxStepCount,
  );
  let totals = shap.outputs.map(({ base }) => base);
  const advanceTo = (label: string, nextTotals: number[]) => {
    const from = toOutputScale(totals, classIndex);
    return { label, from, to: toOutputScale((totals = nextTotals), classIndex) };
  };
  const steps = topContributions.map(({ label, shapValues }) =>
    advanceTo(
      label,
      totals.map((total, i) => total + getItem(shapValues, i)),
    ),
  );
  const finalTotals = shap.outputs.map(({ total }) => getItem(total, sampleIndex));
  const remainingCount = shap.inputCount - topContributions.length;
  if (remainingCount > 0)
    return [...steps, advanceTo(`${remainingCount} other inputs`, finalTotals)];
  // End at the stored total, so that rounding errors in the steps do not accumulate.
  return [
    ...steps.slice(0, -1),
    { ...getItem(steps, -1), to: toOutputScale(finalTotals, classIndex) },
  ];
}
