import { getItem } from "../data";
import { createShapBuilder } from "./shap_common";
import { buildValueAxis } from "./points";
import {
  buildSvgPath,
  buildShapeLayer,
  buildTextLayer,
  type PixelPosition,
  type Shape,
} from "./shapes";
import {
  getDisplayedSampleIndex,
  formatSampleNote,
  computeWaterfallSteps,
  type WaterfallStep,
} from "./waterfall_steps";
import {
  mutedColour,
  foregroundColour,
  decreaseColour,
  increaseColour,
  attachTable,
  type Layer,
} from "./style";
import {
  estimateTextWidth,
  formatSignificant,
  buildTitle,
  appendUnit,
  wrapText,
} from "./formatting";

const lineHeight = 14;
const barHalfHeight = 11;

/** Stacks the `steps` with the given `sign` end to end, with the largest next to the prediction. */
function stackForces(steps: WaterfallStep[], sign: 1 | -1): WaterfallStep[] {
  let end = getItem(steps, -1).to;
  return steps
    .map(({ label, from, to }) => ({ label, magnitude: sign * (to - from) }))
    .filter(({ magnitude }) => magnitude > 0)
    .sort((a, b) => b.magnitude - a.magnitude)
    .map(({ label, magnitude }) => ({ label, to: end, from: (end -= sign * magnitude) }));
}

/**
 * Builds the arrow for a step. Here and in `layOutLabels`, steps are in pixels and the bar is
 * centred on y = 0.
 */
function buildArrow({ from, to, label }: WaterfallStep): Shape {
  const tipLength = Math.sign(to - from) * Math.min(4, Math.abs(to - from));
  const outline: PixelPosition[] = [
    [from - tipLength, -barHalfHeight],
    [to - tipLength, -barHalfHeight],
    [to, 0],
    [to - tipLength, barHalfHeight],
    [from - tipLength, barHalfHeight],
    [from, 0],
  ];
  return {
    path: `${buildSvgPath(outline)}Z`,
    fill: to > from ? increaseColour : decreaseColour,
    stroke: "white",
    tip: label,
  };
}

/**
 * Staggers the labels below (`verticalSign` 1) or above (-1) the bar. All text extends in one
 * direction, so that no leader line crosses a label.
 */
function layOutLabels(forces: WaterfallStep[], verticalSign: 1 | -1, width: number) {
  const midpoints = forces.map(({ label, from, to }) => ({ label, x: (from + to) / 2 }));
  const xPositions = midpoints.map(({ x }) => x);
  const direction = width - Math.max(...xPositions) > Math.min(...xPositions) ? 1 : -1;
  let depth = barHalfHeight + 2;
  const labels = midpoints
    .sort((a, b) => direction * (b.x - a.x))
    .map(({ label, x }) => {
      const text = wrapText(label, Math.max(direction > 0 ? width - x : x, 120));
      const labelWidth = Math.max(...text.map(estimateTextWidth)) + 4;
      const startDepth = depth;
      depth += lineHeight * text.length;
      const left = direction > 0 ? Math.min(x, width - labelWidth) : Math.max(x, labelWidth);
      const top = verticalSign > 0 ? startDepth + 3 : -depth;
      const leaderPath = buildSvgPath([
        [x, verticalSign * barHalfHeight],
        [x, verticalSign * (depth - 2)],
      ]);
      return {
        at: [left + 4 * direction, top] as const,
        text,
        path: leaderPath,
        stroke: verticalSign > 0 ? increaseColour : decreaseColour,
      };
    });
  const style = { align: direction > 0 ? "left" : "right", baseline: "top", lineHeight };
  const buildLayers = (origin: PixelPosition): Layer[] => [
    buildShapeLayer(
      labels.map(({ path, stroke }) => ({ path, stroke })),
      origin,
    ),
    buildTextLayer(labels, style, origin),
  ];
  return { depth, buildLayers };
}

/**
 * Builds a SHAP force plot: the features that increase one prediction and those that decrease it,
 * on a single bar.
 */
export const buildForcePlotSpec = createShapBuilder<null>(
  ({ analysis, title, shap }, { sample, width }) => {
    const sampleIndex = getDisplayedSampleIndex(analysis, sample);
    const steps = computeWaterfallSteps(analysis, shap, sampleIndex, 0);
    const [base, prediction] = [getItem(steps, 0).from, getItem(steps, -1).to];
    const [positiveForces, negativeForces] = [stackForces(steps, 1), stackForces(steps, -1)];
    const { low, high, scale, axis } = buildValueAxis(
      [base, prediction, ...[...positiveForces, ...negativeForces].map(({ from }) => from)],
      false,
    );
    const plotWidth = Math.min(width, 640) - 40;
    const toPixels = (value: number) => (plotWidth * (value - low)) / (high - low);
    const scaleSteps = (forces: WaterfallStep[]) =>
      forces.map(({ label, from, to }) => ({ label, from: toPixels(from), to: toPixels(to) }));
    const [lowerLabels, upperLabels] = [
      layOutLabels(scaleSteps(positiveForces), 1, plotWidth),
      layOutLabels(scaleSteps(negativeForces), -1, plotWidth),
    ];
    const origin = [0, upperLabels.depth + 4] as const;
    const height = origin[1] + lowerLabels.depth + 44;
    const buildMarkerLayer = (
      name: string,
      value: number,
      color: string,
      labelOffset: number,
    ): Layer => {
      const isLeft = toPixels(value) < plotWidth / 2;
      return {
        data: { values: [{ value }] },
        encoding: {
          x: {
            field: "value",
            type: "quantitative",
            scale,
            axis: {
              ...axis,
              tickCount: 5,
              grid: false,
              title: wrapText(appendUnit(`Estimated ${analysis.target}`, analysis.unit), plotWidth),
            },
          },
        },
        layer: [
          {
            mark: {
              type: "rule",
              color,
              strokeWidth: 1.5,
              y: height - labelOffset - 6,
              y2: height,
            },
          },
          {
            mark: {
              type: "text",
              y: height - labelOffset,
              align: isLeft ? "left" : "right",
              dx: isLeft ? 4 : -4,
              text: `${name} ${formatSignificant(value)}`,
            },
          },
        ],
      };
    };
    // The outer marker gets the lower label. Otherwise its line could cross the other marker's
    // text.
    const isPredictionOuter =
      Math.abs(toPixels(prediction) - plotWidth / 2) > Math.abs(toPixels(base) - plotWidth / 2);
    return {
      ...attachTable(() => steps.map(({ label, from, to }) => ({ input: label, shap: to - from }))),
      title: buildTitle(title, [formatSampleNote(analysis, sampleIndex)], width),
      width: plotWidth,
      height,
      layer: [
        buildShapeLayer(scaleSteps([...positiveForces, ...negativeForces]).map(buildArrow), origin),
        ...lowerLabels.buildLayers(origin),
        ...upperLabels.buildLayers(origin),
        buildMarkerLayer("Base value", base, mutedColour, isPredictionOuter ? 10 : 26),
        buildMarkerLayer("Estimate", prediction, foregroundColour, isPredictionOuter ? 26 : 10),
      ],
    };
  },
);
