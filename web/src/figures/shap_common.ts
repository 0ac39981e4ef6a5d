// Helpers shared by the SHAP figures: access to the selected learner's SHAP values and samples.
import {
  getItem,
  type Analysis,
  type Feature,
  type NullableNumber,
  type ShapOutput,
  type ShapResult,
} from "../data";
import { formatSampleName } from "./samples";
import { buildPlaceholderSpec, type LayerSpec, type FigureContext } from "./style";
import { formatWithUnit, formatSignificant, appendUnit } from "./formatting";

/** `of` is the output that a panel shows: a class index, or 0 for regression. */
export interface OutputSelector {
  of: number;
}

export interface FeatureShap extends Feature {
  /** Index among the model's plotted features. */
  position: number;
  importance: number;
  shap: number[];
}

/** The SHAP values of one output of one model. */
export interface Explanation {
  analysis: Analysis;
  title: string;
  /** The axis title, for example "SHAP value (mg/L)". */
  axis: string;
  shap: ShapResult;
  output: ShapOutput;
  /** Sorted by descending importance. */
  features: FeatureShap[];
}

export function getFeature({ explained }: Analysis, key: number): Feature {
  const feature = explained.inputs[key];
  if (feature === undefined) throw new RangeError(`The figure data has no input ${key}.`);
  return feature;
}

/**
 * Wraps `buildSpec` so that it receives the `Explanation` of the selected learner on its best
 * feature set. If that model has no SHAP values, the figure is a placeholder.
 */
export function createShapBuilder<PanelData extends OutputSelector | null>(
  buildSpec: (explanation: Explanation, context: FigureContext, panelData: PanelData) => LayerSpec,
) {
  return (context: FigureContext, panelData: PanelData): LayerSpec => {
    const { analysis } = context;
    const { label, shap } = getItem(analysis.models, context.model.best);
    if (shap === null) return buildPlaceholderSpec(label, "It was not explained.", context.width);
    const output = getItem(shap.outputs, panelData?.of ?? 0);
    const features = shap.inputs
      .map((key, position) => ({
        ...getFeature(analysis, key),
        position,
        importance: getItem(output.importance, position),
        shap: getItem(output.shap, position),
      }))
      .sort((a, b) => b.importance - a.importance);
    const { classes, unit } = analysis;
    const title =
      classes && panelData ? `${label}: ${getItem(classes.names, panelData.of)}` : label;
    const axis = appendUnit("SHAP value", classes ? "log-odds" : unit);
    return buildSpec({ analysis, title, axis, shap, output, features }, context, panelData);
  };
}

/** Returns the numeric value or category name at `sampleIndex`, or null if it is missing. */
export function getFeatureValue(
  { value, categories }: Feature,
  sampleIndex: number,
): number | string | null {
  const rawValue = getItem(value, sampleIndex);
  return rawValue === null ? null : (categories[rawValue] ?? rawValue);
}

/** Formats a feature's name and value, for example "TOC = 3.20 mg/L". */
export function formatFeatureValue(feature: Feature, sampleIndex: number): string {
  const value = getFeatureValue(feature, sampleIndex);
  if (value === null) return `${feature.name} not measured`;
  const text = typeof value === "string" ? value : formatWithUnit(value, feature.unit);
  return `${feature.name} ${feature.censored.includes(sampleIndex) ? "censored, taken as" : "="} ${text}`;
}

/** Builds the Vega datum for one sample and feature, with the fields for tooltips and clicks. */
export function buildShapDot({ explained }: Analysis, feature: FeatureShap, sampleIndex: number) {
  const shap = getItem(feature.shap, sampleIndex);
  return {
    shap,
    sample: getItem(explained.index, sampleIndex),
    isCensored: feature.censored.includes(sampleIndex),
    tip: `${formatSampleName(explained, sampleIndex)}\n${formatFeatureValue(feature, sampleIndex)}; SHAP value ${formatSignificant(shap)}`,
  };
}

/**
 * Returns ranks scaled from 0 (minimum) to 1 (maximum). Ties get their mean rank. Categorical and
 * missing values get null.
 */
export function computeNormalisedRanks({
  value,
  categories,
}: Pick<Feature, "value" | "categories">): NullableNumber[] {
  const sorted = value.filter((item) => item !== null).sort((a, b) => a - b);
  const lastIndex = sorted.length - 1;
  const getRank = (item: number) =>
    (sorted.indexOf(item) + sorted.lastIndexOf(item)) / 2 / lastIndex;
  return value.map((item) =>
    item === null || categories.length > 0 ? null : lastIndex ? getRank(item) : 0.5,
  );
}

export function formatFeatureCountNote(
  plottedCount: number,
  { inputCount: featureCount }: ShapResult,
): string | false {
  return (
    plottedCount < featureCount && `The ${plottedCount} most important of ${featureCount} inputs.`
  );
}
