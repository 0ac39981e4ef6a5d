// The grid of the Taylor diagram, in the target's units, with the origin at (0, 0).
import { createLinearScale } from "./axes";
import { gridColour, mutedColour, foregroundColour, type Layer } from "./style";

export interface TaylorGrid {
  radius: number;
  observedSd: number;
  /** The angular extent in radians: π/2, or π if any correlation is negative. */
  sweep: number;
  /** Round radial tick values from 0 to `radius`. */
  ticks: number[];
}

interface Point {
  x: number;
  y: number;
}

export function computeTaylorGrid(
  minRadius: number,
  observedSd: number,
  hasNegative: boolean,
): TaylorGrid {
  const ticks = createLinearScale(0, minRadius).nice(6).ticks(6);
  return { radius: Math.max(...ticks), observedSd, sweep: Math.PI / (hasNegative ? 1 : 2), ticks };
}

function polarToCartesian(radius: number, angle: number, centreX = 0): Point {
  return { x: centreX + radius * Math.cos(angle), y: radius * Math.sin(angle) };
}

function computeArcPoints(radius: number, sweep: number, centreX = 0): Point[] {
  const segmentCount = 240;
  return Array.from({ length: segmentCount + 1 }, (_, i) =>
    polarToCartesian(radius, (sweep * i) / segmentCount, centreX),
  );
}

function buildLineLayer(paths: Point[][], color: string, strokeDash: number[] = []): Layer {
  const values = paths.flatMap((path, line) =>
    path.map((point, step) => ({ ...point, line, step })),
  );
  return {
    data: { values },
    mark: { type: "line", color, strokeDash, strokeWidth: 1 },
    encoding: { detail: { field: "line" }, order: { field: "step", type: "quantitative" } },
  };
}

function buildLabelLayer(values: (Point & { label: string })[], style: object = {}): Layer {
  return {
    data: { values },
    mark: { type: "text", ...style },
    encoding: { text: { field: "label" } },
  };
}

/** Draws contours of constant centred RMSE, which are circles around the observed point. */
function buildRmseContourLayers({ radius, observedSd, sweep, ticks }: TaylorGrid): Layer[] {
  const isInside = ({ x, y }: Point) => Math.hypot(x, y) <= radius && Math.atan2(y, x) <= sweep;
  const rmseLevels = ticks.slice(1, -1);
  const contourLabels = rmseLevels.map((rmse) => ({
    ...polarToCartesian(rmse, 2.1, observedSd),
    label: `${rmse}`,
  }));
  const arcs = rmseLevels.map((rmse) =>
    computeArcPoints(rmse, Math.PI, observedSd).filter(isInside),
  );
  return [
    buildLineLayer(arcs, mutedColour, [2, 3]),
    buildLabelLayer(contourLabels.filter(isInside), {
      color: "#5b6670",
      fontSize: 10,
      dy: -7,
      dx: -5,
      angle: -30,
    }),
  ];
}

export function buildGridLayers(grid: TaylorGrid): Layer[] {
  const { radius, observedSd, sweep, ticks } = grid;
  const positive = [0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99];
  const correlations = [0, ...positive, ...(sweep === Math.PI ? positive.map((r) => -r) : [])];
  const origin = { x: 0, y: 0 };
  const spokes = correlations.map((r) => [origin, polarToCartesian(radius, Math.acos(r))]);
  const correlationLabels = correlations.map((r) => ({
    ...polarToCartesian(radius * (sweep === Math.PI ? 1.09 : 1.05), Math.acos(r)),
    label: `${r}`.replace("-", "−"),
  }));
  const axisTitle = {
    ...polarToCartesian(radius * (sweep === Math.PI ? 1.2 : 1.12), sweep / 2),
    label: "Correlation",
  };
  return [
    buildLineLayer(
      [...ticks.slice(1, -1).map((tick) => computeArcPoints(tick, sweep)), ...spokes],
      gridColour,
    ),
    ...buildRmseContourLayers(grid),
    buildLineLayer([computeArcPoints(observedSd, sweep)], foregroundColour, [6, 4]),
    buildLineLayer([[origin, ...computeArcPoints(radius, sweep), origin]], foregroundColour),
    buildLabelLayer(correlationLabels),
    buildLabelLayer([axisTitle], { fontSize: 12, angle: sweep === Math.PI ? 0 : 45 }),
  ];
}
