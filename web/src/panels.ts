// Types of the panels that carry their own data, as written by the figure code in
// src/analyses/study/report. The property names are keys of a stored format. `of` is a class index,
// and `concern` is the index of the positive class.
import type { BoxPlotStats, NullableNumber, SampleColumns } from "./data";

export interface ClassLegend {
  names: string[];
  concern: number;
}

export interface CurveData {
  model: string;
  legend: ClassLegend;
  lines: { of: number; x: number[]; y: NullableNumber[] }[];
  /**
   * For each decision rule, the fraction of all samples flagged (`x`) and positive-class recall
   * (`y`).
   */
  rules: { name: string; x: NullableNumber; y: NullableNumber }[];
}

export interface ConfusionMatrixData {
  model: string;
  rule: string;
  names: string[];
  /** Indexed by observed class, then predicted class. */
  counts: number[][];
}

export interface StackedBarData {
  title: string;
  note: string;
  axis: string;
  legend: ClassLegend;
  rows: string[];
  /** Indexed by row, then class. */
  values: number[][];
}

export interface MapData {
  legend: ClassLegend;
  count: number;
  /** The number of samples, out of `count`, that are omitted as spatial outliers. */
  strays: number;
  longitude: number[];
  latitude: number[];
  of: number[];
  row: number[];
}

export interface GroupErrorsData {
  model: string;
  title: string;
  by: string;
  unit: string;
  groups: {
    name: string;
    count: number;
    bias: NullableNumber;
    rmse: NullableNumber;
    box: BoxPlotStats;
  }[];
}

export interface FeatureSetsData {
  title: string;
  axis: string;
  lines: { model: string; title: string; errors: NullableNumber[] }[];
}

export interface ParallelCoordinatesData {
  title: string;
  count: number;
  samples: SampleColumns;
  /** The first axis is the target. */
  axes: {
    name: string;
    isSkewed: boolean;
    least: number;
    greatest: number;
    value: NullableNumber[];
  }[];
}
