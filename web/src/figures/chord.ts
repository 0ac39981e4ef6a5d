import { getBestModelPerLearner, getItem, type Analysis } from "../data";
import {
  computeArcPoints,
  buildRingSegmentPath,
  buildSvgPath,
  polarToCartesian,
  buildShapeLayer,
  buildTextLayer,
  type Shape,
  type TextLabel,
} from "./shapes";
import {
  mutedColour,
  getModelStyle,
  buildPlaceholderSpec,
  attachTable,
  type LayerSpec,
  type FigureContext,
} from "./style";
import { estimateTextWidth, formatSignificant, buildTitle } from "./formatting";

const metrics = [
  ["r", "correlation"],
  ["NSE", "nse"],
  ["RMSE", "rmse"],
  ["MAE", "mae"],
] as const;
// Angles in turns: the total of all chords on one side, and the gap between adjacent arcs.
const chordTurnsPerSide = 0.36;
const arcGapTurns = 0.008;

/**
 * Returns one chord per metric and learner. Its width is the learner's fraction of the metric's
 * arc, and is 0 for a negative score.
 */
function computeChords(analysis: Analysis) {
  const models = getBestModelPerLearner(analysis);
  return metrics.flatMap(([score, field]) => {
    const values = models.map((model) => getItem(model.parts, -1)[field]);
    const sum = values.reduce<number>((total, value) => total + Math.max(value ?? 0, 0), 0);
    return models.map(({ name, title }, i) => {
      const value = getItem(values, i);
      const fraction = Math.max(value ?? 0, 0) / (sum || 1);
      return {
        score,
        title,
        value,
        turns: (fraction * chordTurnsPerSide) / metrics.length,
        colour: getModelStyle(name).colour,
      };
    });
  });
}

type Chord = ReturnType<typeof computeChords>[number];

/**
 * Groups `chords` by `groupKey` into adjacent arcs, from top to bottom. `direction` is 1 for the
 * right side and -1 for the left.
 */
function layOutSide(chords: Chord[], groupKey: "score" | "title", direction: 1 | -1) {
  const names = [...new Set(chords.map((chord) => chord[groupKey]))];
  const totalTurns = chords.reduce(
    (sum, { turns }) => sum + turns,
    arcGapTurns * (names.length - 1),
  );
  const chordExtents = new Map<Chord, [number, number]>();
  let turn = direction * (0.25 - totalTurns / 2 - arcGapTurns);
  const arcs = names.map((name) => {
    const groupChords = chords.filter((chord) => chord[groupKey] === name);
    const from = (turn += direction * arcGapTurns);
    for (const chord of groupChords)
      chordExtents.set(chord, [turn, (turn += direction * chord.turns)]);
    return {
      name,
      from,
      to: turn,
      colour: groupKey === "title" ? getItem(groupChords, 0).colour : mutedColour,
    };
  });
  return { arcs, getExtent: (chord: Chord) => chordExtents.get(chord) ?? [0, 0] };
}

type SideLayout = ReturnType<typeof layOutSide>;

function buildRibbon(chord: Chord, right: SideLayout, left: SideLayout, radius: number): Shape {
  const [rightTop, rightBottom] = right.getExtent(chord);
  const [leftTop, leftBottom] = left.getExtent(chord);
  const path =
    buildSvgPath(computeArcPoints(radius, rightTop, rightBottom)) +
    buildSvgPath(computeArcPoints(radius, leftBottom, leftTop), "Q0,0 ") +
    buildSvgPath([polarToCartesian(radius, rightTop)], "Q0,0 ");
  return {
    path: `${path}Z`,
    fill: chord.colour,
    opacity: 0.6,
    tip: `${chord.title}: ${chord.score} ${formatSignificant(chord.value)}`,
  };
}

/** Positions each label beside its arc, moving it down the circle to avoid overlaps. */
function layOutArcLabels({ arcs }: SideLayout, radius: number): TextLabel[] {
  let labelY = -Infinity;
  return arcs.map(({ name, from, to }) => {
    const [x, y] = polarToCartesian(radius, (from + to) / 2);
    labelY = Math.max(y, labelY + 13);
    return {
      text: name,
      at: [Math.sign(x) * Math.sqrt(Math.max(radius ** 2 - labelY ** 2, 0)), labelY],
    };
  });
}

/** Builds a chord diagram that links each learner to its scores. */
export function buildChordSpec({ analysis, width }: FigureContext): LayerSpec {
  const allChords = computeChords(analysis);
  const chords = allChords.filter(({ turns }) => turns > 0);
  const title = `${getItem(analysis.parts, -1).title} samples`;
  if (chords.length === 0) return buildPlaceholderSpec(title, "No score is above zero.", width);
  const [right, left] = [layOutSide(chords, "score", 1), layOutSide(chords, "title", -1)];
  const margin = Math.max(...chords.map((item) => estimateTextWidth(item.title))) + 20;
  const radius = Math.min((width - margin - 64) / 2, 190);
  const centre = [margin + radius, radius + 16] as const;
  const arcs = [...right.arcs, ...left.arcs].map(({ from, to, colour }) => ({
    path: buildRingSegmentPath(radius + 2, radius + 11, from, to),
    fill: colour,
  }));
  const omittedCount = allChords.length - chords.length;
  return {
    ...attachTable(() =>
      allChords.map(({ title, score, value }) => ({ model: title, score, value })),
    ),
    title: buildTitle(
      title,
      [omittedCount > 0 && `Scores that are not above zero (${omittedCount}) have no chord.`],
      width,
    ),
    width: margin + 2 * radius + 52,
    height: 2 * centre[1],
    layer: [
      buildShapeLayer(
        [...chords.map((item) => buildRibbon(item, right, left, radius)), ...arcs],
        centre,
      ),
      buildTextLayer(layOutArcLabels(left, radius + 17), { align: "right" }, centre),
      buildTextLayer(
        layOutArcLabels(right, radius + 17),
        { align: "left", fontWeight: "bold" },
        centre,
      ),
    ],
  };
}
