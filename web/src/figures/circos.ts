import { getItem, type NullableNumber } from "../data";
import { computeDistributions } from "./distributions";
import { getSampleIdentifiers, downsampleIndices } from "./samples";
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
  foregroundColour,
  attachTable,
  type LayerSpec,
  type FigureContext,
} from "./style";
import {
  formatWithUnit,
  formatSignificant,
  formatDownsamplingNote,
  buildTitle,
  wrapText,
} from "./formatting";

const maxSampleCount = 150;
const sectorGapTurns = 0.012;
// Inner and outer radius of each ring, as fractions of the figure's radius.
const rings = { density: [0.79, 1], dots: [0.62, 0.76], record: [0.28, 0.59] } as const;

type Distributions = ReturnType<typeof computeDistributions>;

/**
 * The sector of one distribution, between the angles `from` and `to` in turns. `fraction` runs from
 * 0 to 1 along the sector, and `height` from 0 to 1 across a ring.
 */
class Sector {
  constructor(
    readonly radius: number,
    readonly from: number,
    readonly to: number,
  ) {}

  getTurn(fraction: number): number {
    return this.from + fraction * (this.to - this.from);
  }

  getPosition(ring: keyof typeof rings, fraction: number, height: number) {
    const [innerRadius, outerRadius] = rings[ring];
    return polarToCartesian(
      this.radius * (innerRadius + height * (outerRadius - innerRadius)),
      this.getTurn(fraction),
    );
  }

  buildBackground(): Shape[] {
    return Object.values(rings).map(([innerRadius, outerRadius]) => ({
      path: buildRingSegmentPath(
        this.radius * innerRadius,
        this.radius * outerRadius,
        this.from,
        this.to,
      ),
      fill: "#f1f4f6",
    }));
  }

  /** Builds a label tangent to the circle, flipped in the lower half so that it stays upright. */
  buildLabel(text: string[], fraction: number, distance: number): TextLabel {
    const turn = this.getTurn(fraction);
    const isLowerHalf = turn > 0.25 && turn < 0.75;
    const radialOffset = isLowerHalf ? 0 : 12 * (text.length - 1);
    return {
      text,
      at: polarToCartesian(this.radius + distance + radialOffset, turn),
      angle: 360 * turn - (isLowerHalf ? 180 : 0),
    };
  }
}

function buildSectorShapes(
  sector: Sector,
  row: Distributions["rows"][number],
  { partition, normalise }: Distributions,
  plottedIndices: number[],
): Shape[] {
  const { colour, places: positions, heights, title } = row;
  const buildSeriesPath = (values: NullableNumber[]) =>
    buildSvgPath(
      plottedIndices.map((i, dotIndex) =>
        sector.getPosition(
          "record",
          dotIndex / (plottedIndices.length - 1 || 1),
          normalise(values[i] ?? 0),
        ),
      ),
    );
  // Multiples of the golden ratio, modulo 1, jitter the dots evenly across the ring.
  const dots = plottedIndices.map(
    (i, dotIndex) =>
      `${buildSvgPath([sector.getPosition("dots", normalise(row.values[i] ?? 0), 0.1 + 0.8 * ((dotIndex * 0.618) % 1))])}m-1,-1h2v2h-2Z`,
  );
  const densityOutline = positions.map((position, i) =>
    sector.getPosition("density", normalise(position), 0.95 * getItem(heights, i)),
  );
  const densityBaseline = computeArcPoints(
    sector.radius * rings.density[0],
    sector.getTurn(normalise(positions.at(-1) ?? 0)),
    sector.getTurn(normalise(positions[0] ?? 0)),
  );
  return [
    ...sector.buildBackground(),
    {
      path: `${buildSvgPath([...densityOutline, ...densityBaseline])}Z`,
      fill: colour,
      tip: `${title}: median ${formatSignificant(row.levels[2])}`,
    },
    { path: dots.join(""), fill: colour, opacity: 0.8 },
    { path: buildSeriesPath(partition.observed), stroke: mutedColour, opacity: 0.6 },
    { path: buildSeriesPath(row.values), stroke: colour },
  ];
}

/**
 * Builds a Circos plot with one sector for the observations and one per learner. Its rings show the
 * density, the individual values and the time series.
 */
export function buildCircosSpec({ analysis, width }: FigureContext): LayerSpec {
  const distributions = computeDistributions(analysis);
  const { partition, rows, low, high, normalise, getTicks } = distributions;
  const sideLength = Math.min(width - 12, 660);
  const radius = sideLength / 2 - 44;
  const centre = [sideLength / 2, sideLength / 2] as const;
  const sectors = rows.map(
    (_, i) =>
      new Sector(
        radius,
        i / rows.length + sectorGapTurns / 2,
        (i + 1) / rows.length - sectorGapTurns / 2,
      ),
  );
  const arcLength = 2 * Math.PI * radius * (1 / rows.length - sectorGapTurns);
  const visibleTicks = getTicks(arcLength / 45).filter(
    (tick) => normalise(tick) > 0.03 && normalise(tick) < 0.97 && arcLength > 70,
  );
  const plottedIndices = downsampleIndices(partition.observed, maxSampleCount);
  const tickMarks = sectors.flatMap((sector) =>
    visibleTicks.map((tick) =>
      buildSvgPath(
        [1, 1.07].map((height) => sector.getPosition("density", normalise(tick), height)),
      ),
    ),
  );
  const notes = [
    `Each ${partition.isSkewed ? "logarithmic " : ""}scale runs from ${formatSignificant(low)} to ${formatWithUnit(high, analysis.unit)}.`,
    distributions.note,
    formatDownsamplingNote(plottedIndices.length, partition.count),
  ];
  return {
    ...attachTable(() =>
      plottedIndices.flatMap((i) =>
        rows.map(({ title, values }) => ({
          ...getSampleIdentifiers(partition, i),
          of: title,
          value: values[i],
        })),
      ),
    ),
    title: buildTitle(`${partition.title} samples`, notes, width),
    width: sideLength,
    height: sideLength,
    layer: [
      buildShapeLayer(
        [
          ...rows.flatMap((row, i) =>
            buildSectorShapes(getItem(sectors, i), row, distributions, plottedIndices),
          ),
          ...tickMarks.map((path) => ({ path, stroke: foregroundColour })),
        ],
        centre,
      ),
      buildTextLayer(
        sectors.flatMap((sector) =>
          visibleTicks.map((tick) =>
            sector.buildLabel([String(tick).replace("-", "−")], normalise(tick), 11),
          ),
        ),
        { fontSize: 9 },
        centre,
      ),
      buildTextLayer(
        rows.map(({ title }, i) =>
          getItem(sectors, i).buildLabel(
            wrapText(title, Math.max(arcLength, 60)),
            0.5,
            visibleTicks.length > 0 ? 29 : 10,
          ),
        ),
        { fontWeight: "bold", fontSize: arcLength > 70 ? 11 : 9 },
        centre,
      ),
    ],
  };
}
