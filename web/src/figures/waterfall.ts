import { getItem } from "../data";
import { createShapBuilder, type OutputSelector } from "./shap_common";
import { layOutLabelledRows } from "./labelled_rows";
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
} from "./style";
import { formatSignificant, buildTitle, appendUnit, wrapText } from "./formatting";

function buildBar({ from, to }: WaterfallStep, formatValue: (value: number) => string) {
  const magnitude = formatValue(Math.abs(to - from));
  const sign = Number(magnitude) === 0 ? "" : to > from ? "+" : "−";
  return {
    from,
    to,
    right: Math.max(from, to),
    colour: to > from ? increaseColour : decreaseColour,
    label: sign + magnitude,
  };
}

/**
 * Builds a SHAP waterfall: each feature's contribution to one sample's prediction, or to its
 * probability of one class.
 */
export const buildWaterfallSpec = createShapBuilder<OutputSelector>(
  ({ analysis, title, shap }, { sample, width }, { of: classIndex }) => {
    const { classes, target, unit } = analysis;
    const sampleIndex = getDisplayedSampleIndex(analysis, sample);
    const steps = computeWaterfallSteps(analysis, shap, sampleIndex, classIndex);
    const names = ["Base value", ...steps.map(({ label }) => label), "This sample"];
    const { frame, y } = layOutLabelledRows(names, Math.min(width, 560) - 10, 24);
    const formatValue = (value: number) => (classes ? value.toFixed(2) : formatSignificant(value));
    const endpoints = [getItem(steps, 0).from, getItem(steps, -1).to].map((to, i) => ({
      to,
      right: to,
      y: i * (names.length - 1),
      label: formatValue(to),
    }));
    const bars = steps.map((step, i) => ({ ...buildBar(step, formatValue), y: i + 1 }));
    const connectors = [...endpoints.slice(0, 1), ...bars].map(({ to, y }) => ({
      to,
      y,
      next: y + 1,
    }));
    const axis = {
      title: wrapText(
        classes ? "Probability" : appendUnit(`Estimated ${target}`, unit),
        frame.width,
      ),
      tickCount: 4,
    };
    const scale = classes ? { domain: [0, 1] } : { zero: false, padding: 8 };
    return {
      ...frame,
      ...attachTable(() => steps.map(({ label, from, to }) => ({ input: label, from, to }))),
      title: buildTitle(title, [formatSampleNote(analysis, sampleIndex)], width),
      encoding: {
        x: { field: "to", type: "quantitative", scale, axis },
        y: { ...y, axis: { ...y.axis, grid: false } },
      },
      layer: [
        {
          data: { values: connectors },
          mark: { type: "rule", color: mutedColour },
          encoding: { y2: { field: "next" } },
        },
        {
          data: { values: bars },
          mark: { type: "bar", orient: "horizontal", size: 16 },
          encoding: { x2: { field: "from" }, color: { field: "colour", scale: null } },
        },
        {
          data: { values: endpoints },
          mark: {
            type: "point",
            shape: "diamond",
            filled: true,
            size: 80,
            color: foregroundColour,
            opacity: 1,
          },
        },
        {
          data: { values: [...bars, ...endpoints] },
          mark: { type: "text", align: "left", dx: 7 },
          encoding: { x: { field: "right", type: "quantitative" }, text: { field: "label" } },
        },
      ],
    };
  },
);
