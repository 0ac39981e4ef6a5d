// Types, colours and the Vega-Lite configuration shared by all figures.

import type { Config, TopLevelSpec } from "vega-lite";
import type { Analysis, Model } from "../data";
import { buildTitle } from "./formatting";

/** The state of the reader's controls. */
export interface FigureSelection {
  /** Index into `Analysis.models`. */
  model: number;
  /** The sample to explain, as a value of `SampleColumns.index`. */
  sample?: number;
  /** The visible x range of a series, as fractions of its full range. */
  span?: [number, number];
  station?: string;
}

/** The input of a spec builder. `width` is the available width in pixels, including labels. */
export interface FigureContext extends Omit<FigureSelection, "model"> {
  analysis: Analysis;
  model: Model;
  width: number;
}

export type LayerSpec = Extract<TopLevelSpec, { layer: unknown }>;
export type Layer = LayerSpec["layer"][number];

export type DataTable = Record<string, string | number | boolean | null | undefined>[];

/** Returns properties to spread into a spec. `buildTable` supplies the data for CSV export. */
export function attachTable(buildTable: () => DataTable) {
  return { usermeta: { table: buildTable } };
}

export const foregroundColour = "#1c2530";
export const mutedColour = "#8a939d";
export const gridColour = "#e3e7eb";
/** Colours for high values or positive contributions, and for low values or negative ones. */
export const increaseColour = "#e8462f";
export const decreaseColour = "#2166c4";

/**
 * Builds an empty figure that shows only `title` and `reason`, for when there is no data to plot.
 */
export function buildPlaceholderSpec(title: string, reason: string, width: number): LayerSpec {
  return {
    title: buildTitle(title, [reason], width),
    width: width - 20,
    height: 1,
    layer: [{ data: { values: [] }, mark: "point" }],
  };
}

// Colours from the Okabe-Ito and Paul Tol palettes. Shape also encodes the model, for greyscale.
const modelStyles = new Map([
  ["adaboost", { colour: "#e69f00", shape: "triangle-up" }],
  ["catboost", { colour: "#0072b2", shape: "circle" }],
  ["histgbrt", { colour: "#cc79a7", shape: "diamond" }],
  ["lightgbm", { colour: "#56b4e9", shape: "triangle-down" }],
  ["ngboost", { colour: "#009e73", shape: "square" }],
  ["xgboost", { colour: "#d55e00", shape: "cross" }],
  ["gbm", { colour: "#332288", shape: "triangle-right" }],
  ["random_forest", { colour: "#999933", shape: "triangle-left" }],
  ["decision_tree", { colour: "#882255", shape: "M-1,-1L1,-1L-1,1L1,1Z" }],
  ["linear", { colour: "#8c510a", shape: "M-1,-.5H1V.5H-1Z" }],
  ["svr", { colour: "#aa4499", shape: "M-.4,-1H.4V1H-.4Z" }],
  ["extra_trees", { colour: "#8c96e0", shape: "M-1,-1L1,1V-1L-1,1Z" }],
  ["blend", { colour: "#228833", shape: "M0,-1L1,-.3L.6,.9H-.6L-1,-.3Z" }],
]);

export function getModelStyle(modelName: string): { colour: string; shape: string } {
  return modelStyles.get(modelName) ?? { colour: "#5b6670", shape: "circle" };
}

const textConfig = {
  labelFontSize: 11,
  titleFontSize: 12,
  labelColor: foregroundColour,
  titleColor: foregroundColour,
};

export const vegaLiteConfig: Config = {
  font: "Helvetica, Arial, 'Liberation Sans', sans-serif",
  // With `aria` enabled, Vega-Lite would interpolate titles into each mark's description
  // expression.
  aria: false,
  background: "white",
  view: { stroke: null },
  axis: {
    ...textConfig,
    titleFontWeight: "normal",
    titlePadding: 8,
    gridColor: gridColour,
    domainColor: foregroundColour,
    tickColor: foregroundColour,
    labelOverlap: "greedy",
    labelSeparation: 6,
    labelLimit: 0,
  },
  legend: { ...textConfig, titleFontWeight: "normal", labelLimit: 0, symbolOpacity: 1 },
  title: {
    anchor: "start",
    frame: "bounds",
    fontSize: 13,
    color: foregroundColour,
    subtitleFontSize: 11,
    subtitleColor: "#4d5863",
    offset: 10,
  },
  text: { fontSize: 11, color: foregroundColour },
};
