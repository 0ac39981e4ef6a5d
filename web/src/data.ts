// Types of the data that an article's panels share, as written by
// src/analyses/study/report/figures/figure_data.cpp. The property names are keys of a stored
// format. A missing number is null.
// User-supplied text reaches Vega only as data or as a title, never as a field name or expression.

export type NullableNumber = number | null;

/** Parallel arrays with one item per sample. */
export interface SampleColumns {
  /** The sample's index among all samples of the analysis. */
  index: number[];
  row: number[];
  /** Seconds since 1970 in the data file's own time, with no time zone conversion. */
  time: NullableNumber[];
  station: string[];
  isCensored: boolean[];
  observed: number[];
}

export interface BoxPlotStats {
  /** Lower whisker, first quartile, median, third quartile and upper whisker. */
  levels: [number, number, number, number, number];
  outliers: number[];
}

/** Box plot statistics and a density: `heights`, with maximum 1, at evenly spaced `places`. */
export interface Distribution extends BoxPlotStats {
  places: number[];
  heights: number[];
}

/**
 * The training partition, or the holdout partition on which the report's summary is based. The
 * arrays contain only the plotted samples, which may be fewer than `count`.
 */
export interface Partition extends SampleColumns {
  title: string;
  count: number;
  isSkewed: boolean;
  spread: Distribution | null;
}

/** One model's results on one partition. The statistics use all samples, plotted or not. */
export interface PartitionFit {
  predicted: NullableNumber[];
  /** Prediction interval bounds. `lower` and `upper` may be empty. */
  lower: NullableNumber[];
  upper: NullableNumber[];
  spread: Distribution | null;
  nse: NullableNumber;
  rmse: NullableNumber;
  mae: NullableNumber;
  slope: NullableNumber;
  intercept: NullableNumber;
  observedSd: NullableNumber;
  predictedSd: NullableNumber;
  correlation: NullableNumber;
  taylorX: NullableNumber;
  taylorY: NullableNumber;
}

export interface Feature {
  name: string;
  unit: string;
  /** If not empty, the feature is categorical and each `value` is an index into this array. */
  categories: string[];
  isSkewed: boolean;
  /** The range of the values, excluding outliers. */
  usual: [number, number];
  value: NullableNumber[];
  /** Indices into `value` of the substitutes for censored results. */
  censored: number[];
}

/**
 * The arrays contain the `drawn` plotted samples, out of `count` samples with SHAP values, followed
 * by any holdout examples.
 */
export interface ExplainedSamples extends SampleColumns {
  count: number;
  drawn: number;
  isHeldOut: boolean[];
  inputs: Record<number, Feature>;
}

/** SHAP values for the regression target, or for one class in log-odds. */
export interface ShapOutput {
  base: number;
  /** For each explained sample, `base` plus the SHAP values of all features, plotted or not. */
  total: number[];
  /** One value per plotted feature of the model. */
  importance: number[];
  shap: number[][];
  interactions: number[][] | null;
}

export interface ShapResult {
  method: string;
  standardError: NullableNumber;
  inputCount: number;
  /** The plotted features, as keys of `ExplainedSamples.inputs`, by descending importance. */
  inputs: number[];
  outputs: ShapOutput[];
}

export interface Model {
  name: string;
  /** For example, `title` "XGBoost", `inputs` "Set 2: 9 inputs" and `label` "XGBoost, set 2". */
  title: string;
  inputs: string;
  label: string;
  /** Index of the same learner's model on its best feature set. Only that model has SHAP values. */
  best: number;
  parts: PartitionFit[];
  shap: ShapResult | null;
}

export interface Analysis {
  target: string;
  unit: string;
  interval: number;
  isSkewed: boolean;
  classes: { names: string[]; concern: number } | null;
  /** The partitions, with the holdout partition last. Empty for classification. */
  parts: Partition[];
  explained: ExplainedSamples;
  /**
   * Each learner on its best feature set, the selected model first, then the other feature sets.
   */
  models: Model[];
}

export function getBestModelPerLearner({ models }: Analysis): Model[] {
  return models.filter(({ best: bestIndex }, index) => bestIndex === index);
}

/** A chart of labelled rows of bars or dots, as written by src/document/chart.cpp. */
export interface RowChartData {
  title: string;
  axis: string;
  rows: string[];
  /** `model` selects a mark's colour and shape. `key`, unless empty, is its legend label. */
  marks: { row: number; value: number; model: string; key: string }[];
  hasBars: boolean;
  /** Values below `floor` are clamped to it. */
  floor: NullableNumber;
  /** The minimum of 0 and the values in all panels of the figure. */
  least: number;
}

/**
 * Returns `items[index]`, counting from the end if `index` is negative. Throws `RangeError` if
 * there is no such item.
 */
export function getItem<Item>(items: readonly Item[], index: number): Item {
  const item = items.at(index);
  if (item === undefined) throw new RangeError(`The figure data has no item ${index}.`);
  return item;
}
