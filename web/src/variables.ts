// Types of the data of the figures in src/document/variables/variable_figures.hpp. The property
// names are keys of a stored format.
import type { NullableNumber } from "./data";

/**
 * The plotted samples of one variable. `least` and `most` bound all its samples, plotted or not.
 */
export interface VariableSamples {
  label: string;
  isLog: boolean;
  least: number;
  most: number;
  /** The number of values that a log axis cannot show, which are clamped to its edge. */
  onEdge: number;
  values: NullableNumber[];
  /** Indices into `values` of the censored results. */
  censored: number[];
}

export interface CorrelationData {
  legend: string;
  names: string[];
  /** Lower triangle: for each variable after the first, its correlation with each earlier one. */
  triangle: NullableNumber[][];
}

export interface PairPlotData {
  count: number;
  /**
   * `counts` and `censoredCounts` are histograms with bins of equal width on the axis, from `least`
   * to `most`.
   */
  variables: (VariableSamples & { counts: number[]; censoredCounts: number[] })[];
}

/**
 * `first`, `last` and `places` are seconds since 1970 if `hasTime`, and otherwise sample numbers.
 */
export interface VariableSeriesData {
  hasTime: boolean;
  first: number;
  last: number;
  plots: (VariableSamples & {
    places: number[];
    /** Per-period summaries. Empty if every sample is plotted. */
    periods: { from: number; to: number; least: number; median: number; most: number }[];
  })[];
}
