// Figures of a regression model on one holdout partition. The data is written by
// src/analyses/study/report/figures/grading_figures.cpp.
import { getItem, type PartitionFit, type NullableNumber, type Partition } from "../data";
import { buildPercentChannel } from "./axes";
import { buildConfusionMatrixSpec } from "./confusion";
import { formatSigned } from "./heat_map";
import { buildScatterSpec } from "./scatter";
import {
  mutedColour,
  foregroundColour,
  decreaseColour,
  buildPlaceholderSpec,
  increaseColour,
  attachTable,
  type Layer,
  type LayerSpec,
  type FigureContext,
} from "./style";
import { buildTitle } from "./formatting";

interface PartitionLabels {
  model: string;
  part: string;
}

/**
 * `members` and `others` count the samples inside and outside the set. `x` and `y` are empty if
 * either count is 0.
 */
interface RankingCurve extends PartitionLabels {
  members: number;
  others: number;
  x: number[];
  y: number[];
}

interface ValidationScatterData {
  part: Partition;
  fits: (PartitionFit & { label: string })[];
}

function formatDecimal(value: NullableNumber, decimals: number): string {
  return value === null ? "–" : formatSigned(value, decimals);
}

function getCurvePoints({ x, y }: RankingCurve) {
  return x.map((xValue, order) => ({ x: xValue, y: getItem(y, order), order }));
}

export function buildValidationScatterSpec(
  context: FigureContext,
  { part: partition, fits }: ValidationScatterData,
): LayerSpec {
  const fit = getItem(fits, context.model.best);
  const model = { ...context.model, parts: [{ ...fit, lower: [], upper: [] }] };
  const spec = buildScatterSpec(
    { ...context, model, analysis: { ...context.analysis, parts: [partition] } },
    0,
  );
  const { subtitle } = spec.title as ReturnType<typeof buildTitle>;
  const notes = [`Pearson’s r = ${formatDecimal(fit.correlation, 3)}`, ...subtitle];
  return { ...spec, title: buildTitle(`${fit.label}: ${partition.title}`, notes, context.width) };
}

export function buildGradeConfusionSpec(
  panel: PartitionLabels & { names: string[]; counts: number[][] },
  width: number,
): LayerSpec {
  const sampleCount = panel.counts.flat().reduce((sum, cell) => sum + cell);
  const correctCount = panel.counts.reduce((sum, row, grade) => sum + getItem(row, grade), 0);
  const rule = `${correctCount} of ${sampleCount} samples are in the right grade.`;
  return buildConfusionMatrixSpec(
    { ...panel, model: `${panel.model}: ${panel.part}`, rule },
    width,
  );
}

/** Builds a cumulative accuracy profile of limit exceedances, with the perfect and random lines. */
export function buildAccuracyProfileSpec(
  panel: RankingCurve & { ratio: NullableNumber },
  width: number,
): LayerSpec {
  const { members: positiveCount, others: negativeCount } = panel;
  const title = `${panel.model}: ${panel.part}`;
  if (panel.x.length === 0)
    return buildPlaceholderSpec(
      title,
      `${positiveCount === 0 ? "No" : "Every"} sample breaches the limit, so there is no profile.`,
      width,
    );
  const buildLine = (line: string, x: number[], y: number[]) =>
    getCurvePoints({ ...panel, x, y }).map((point) => ({ ...point, line }));
  const values = [
    ...buildLine("Perfect", [0, positiveCount / (positiveCount + negativeCount), 1], [0, 1, 1]),
    ...buildLine("Random", [0, 1], [0, 1]),
    ...buildLine("Model", panel.x, panel.y),
  ];
  const domain = ["Model", "Perfect", "Random"];
  const legend = {
    title: null,
    orient: "bottom-right",
    symbolType: "stroke",
    symbolSize: 400,
  } as const;
  const note = `Accuracy ratio = ${formatDecimal(panel.ratio, 3)}, with ${positiveCount} of ${positiveCount + negativeCount} in breach.`;
  const sideLength = Math.min(width - 80, 320);
  return {
    ...attachTable(() => values.map(({ line, x, y }) => ({ line, samples: x, found: y }))),
    title: buildTitle(title, [note], width),
    width: sideLength,
    height: sideLength,
    data: { values },
    encoding: {
      x: buildPercentChannel("x", "Samples, from the worst estimate"),
      y: buildPercentChannel("y", "Breaches found"),
      order: { field: "order" },
      color: {
        field: "line",
        scale: { domain, range: [decreaseColour, mutedColour, foregroundColour] },
        legend,
      },
      strokeDash: {
        field: "line",
        scale: {
          domain,
          range: [
            [1, 0],
            [2, 2],
            [6, 4],
          ],
        },
        legend,
      },
    },
    layer: [{ mark: { type: "line", strokeWidth: 1.8 } }],
  };
}

const plotHeight = 230;
const barcodeHeight = 28;

/** Draws `bars` in the bottom `barcodeHeight` pixels, which the score's y scale leaves unused. */
function buildBarcodeLayer(bars: number[], sampleCount: number): Layer {
  const samplesPerBar = sampleCount / bars.length;
  const inset = bars.length < 100 ? 0.15 : 0;
  const values = bars
    .map((fraction, barIndex) => ({
      x: (barIndex + inset) * samplesPerBar,
      end: (barIndex + 1 - inset) * samplesPerBar,
      share: fraction,
    }))
    .filter(({ share: fraction }) => fraction > 0);
  return {
    data: { values },
    mark: { type: "rect", color: foregroundColour },
    encoding: {
      x2: { field: "end" },
      y: { value: plotHeight - barcodeHeight },
      y2: { value: plotHeight },
      opacity: { field: "share", type: "quantitative", scale: null },
    },
  };
}

/** Builds an enrichment plot: the running score of a sample set along the ranked predictions. */
export function buildEnrichmentSpec(
  panel: RankingCurve & { set: string; bars: number[]; score: NullableNumber; p: NullableNumber },
  width: number,
): LayerSpec {
  const { members: positiveCount, others: negativeCount, set: setName } = panel;
  const title = `${panel.model}: ${panel.part}`;
  if (panel.x.length === 0)
    return buildPlaceholderSpec(
      title,
      `${positiveCount === 0 ? "No" : "Every"} sample has ${setName}, so there is no score.`,
      width,
    );
  const sampleCount = positiveCount + negativeCount;
  const values = getCurvePoints(panel);
  const peak = values.reduce((a, b) => (Math.abs(b.y) > Math.abs(a.y) ? b : a));
  const notes = [
    `Score = ${formatDecimal(panel.score, 3)}, p = ${formatDecimal(panel.p, 4)}. ${positiveCount} of ${sampleCount} have ${setName}.`,
    panel.bars.length < sampleCount &&
      "Each bar is several samples, shaded by their share in the set.",
  ];
  const scale = { range: [plotHeight - barcodeHeight - 8, 0], zero: true };
  const y = {
    field: "y",
    type: "quantitative" as const,
    scale,
    axis: { title: "Running score", tickCount: 5 },
  };
  const axis = {
    title: "Rank, from the highest estimate",
    tickCount: 5,
    tickMinStep: 1,
    grid: false,
  };
  return {
    ...attachTable(() => values.map((point) => ({ rank: point.x, score: point.y }))),
    title: buildTitle(title, notes, width),
    width: Math.min(width - 80, 420),
    height: plotHeight,
    encoding: {
      x: {
        field: "x",
        type: "quantitative",
        scale: { domain: [0, sampleCount], nice: false },
        axis,
      },
    },
    layer: [
      {
        data: { values: [0, sampleCount].map((x) => ({ x, y: 0 })) },
        mark: { type: "line", color: mutedColour, strokeWidth: 1 },
        encoding: { y },
      },
      {
        data: { values },
        mark: { type: "line", color: decreaseColour, strokeWidth: 1.8 },
        encoding: { y },
      },
      {
        data: { values: [peak] },
        mark: { type: "circle", color: increaseColour, size: 50, opacity: 1 },
        encoding: { y },
      },
      buildBarcodeLayer(panel.bars, sampleCount),
    ],
  };
}
