// Classification curves, with one line per class and a fraction on each axis.
import { getItem } from "../data";
import type { CurveData } from "../panels";
import { buildPercentChannel } from "./axes";
import { buildClassColourChannel } from "./class_colours";
import { foregroundColour, attachTable, type Layer, type LayerSpec } from "./style";
import { buildTitle } from "./formatting";

interface CurveOptions {
  title: string;
  x: string;
  y: string;
  hasDiagonal?: boolean;
  hasDots?: boolean;
  hasDecisionRules?: boolean;
}

const diagonalLayer: Layer = {
  data: { values: [0, 1].map((bound) => ({ x: bound, y: bound })) },
  mark: { type: "line", color: foregroundColour, strokeWidth: 1, strokeDash: [5, 4] },
};

function buildDecisionRuleLayer({ rules }: CurveData): Layer {
  const scale = { domain: rules.map((rule) => rule.name), range: ["circle", "square", "diamond"] };
  const legend = { title: null, orient: "bottom-right", symbolFillColor: "white" } as const;
  return {
    data: { values: rules },
    mark: { type: "point", size: 70, stroke: foregroundColour, strokeWidth: 1.5, opacity: 1 },
    encoding: { shape: { field: "name", scale, legend } },
  };
}

function createCurveBuilder(options: CurveOptions) {
  return (panel: CurveData, width: number): LayerSpec => {
    const values = panel.lines.flatMap(({ of: classIndex, x, y }) =>
      x.map((fraction, order) => ({ of: classIndex, order, x: fraction, y: getItem(y, order) })),
    );
    const { param, color } = buildClassColourChannel(
      panel.legend,
      panel.lines.map((line) => line.of),
    );
    const notes = panel.lines.map(
      ({ of: classIndex, x }) =>
        x.length === 0 &&
        `Too few samples for a curve of ${getItem(panel.legend.names, classIndex)}.`,
    );
    const sideLength = Math.min(width - 80, 320);
    const encoding = {
      color: { ...color, legend: { ...color.legend, symbolType: "stroke" } },
      order: { field: "order" },
    };
    return {
      ...attachTable(() =>
        values.map(({ of: classIndex, x, y }) => ({
          class: panel.legend.names[classIndex],
          [options.x]: x,
          [options.y]: y,
        })),
      ),
      title: buildTitle(`${panel.model}: ${options.title}`, notes, width),
      params: [param],
      width: sideLength,
      height: sideLength,
      encoding: { x: buildPercentChannel("x", options.x), y: buildPercentChannel("y", options.y) },
      layer: [
        ...(options.hasDiagonal ? [diagonalLayer] : []),
        { data: { values }, mark: { type: "line", point: options.hasDots ?? false }, encoding },
        ...(options.hasDecisionRules ? [buildDecisionRuleLayer(panel)] : []),
      ],
    };
  };
}

export const buildCumulativeGainSpec = createCurveBuilder({
  title: "found against tested",
  x: "Samples tested",
  y: "Found, of the class",
  hasDiagonal: true,
  hasDecisionRules: true,
});

export const buildPrecisionRecallSpec = createCurveBuilder({
  title: "precision and recall",
  x: "Found, of the class (recall)",
  y: "Precision",
});

export const buildRocSpec = createCurveBuilder({
  title: "ROC curves",
  x: "False alarms, of the other samples",
  y: "Found, of the class (sensitivity)",
  hasDiagonal: true,
});

export const buildReliabilitySpec = createCurveBuilder({
  title: "reliability",
  x: "Predicted probability",
  y: "Observed share",
  hasDiagonal: true,
  hasDots: true,
});
