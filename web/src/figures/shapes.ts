// Shapes and text for figures laid out in pixel coordinates, with the origin at the top left.
import type { Layer } from "./style";

export type PixelPosition = readonly [x: number, y: number];

export interface Shape {
  path: string;
  fill?: string;
  stroke?: string;
  opacity?: number;
  tip?: string;
}

export interface TextLabel {
  at: PixelPosition;
  text: string | string[];
  angle?: number;
}

export function buildSvgPath(points: PixelPosition[], startCommand = "M"): string {
  return startCommand + points.map(([x, y]) => `${x.toFixed(2)},${y.toFixed(2)}`).join("L");
}

function buildUnscaledChannel(field: string) {
  return { field, type: "quantitative" as const, scale: null };
}

/** Position channels that take `x` and `y` as pixel coordinates, with no scale. */
const pixelEncoding = { x: buildUnscaledChannel("x"), y: buildUnscaledChannel("y") };

/**
 * Draws each shape as a Vega symbol with a custom SVG path. A symbol `size` of 4 draws it unscaled.
 */
export function buildShapeLayer(shapes: Shape[], [x, y]: PixelPosition = [0, 0]): Layer {
  const defaults = { x, y, fill: null, stroke: null, opacity: 1, tip: "" };
  return {
    data: { values: shapes.map((shape) => ({ ...defaults, ...shape })) },
    mark: { type: "point", size: 4, strokeWidth: 0.8, strokeJoin: "round", invalid: null },
    encoding: {
      ...pixelEncoding,
      shape: { field: "path", scale: null },
      fill: { field: "fill", scale: null },
      stroke: { field: "stroke", scale: null },
      opacity: buildUnscaledChannel("opacity"),
      tooltip: { field: "tip" },
    },
  };
}

export function buildTextLayer(
  labels: TextLabel[],
  style: object = {},
  [left, top]: PixelPosition = [0, 0],
): Layer {
  const values = labels.map(({ at: [x, y], text, angle = 0 }) => ({
    x: left + x,
    y: top + y,
    text,
    angle,
  }));
  return {
    data: { values },
    mark: { type: "text", lineHeight: 12, ...style },
    encoding: { ...pixelEncoding, text: { field: "text" }, angle: buildUnscaledChannel("angle") },
  };
}

/**
 * Returns a position relative to the origin. `turn` is a fraction of the full circle, clockwise
 * from the top.
 */
export function polarToCartesian(radius: number, turn: number): PixelPosition {
  return [radius * Math.sin(2 * Math.PI * turn), -radius * Math.cos(2 * Math.PI * turn)];
}

export function computeArcPoints(radius: number, from: number, to: number): PixelPosition[] {
  const segmentCount = Math.ceil(Math.abs(to - from) * 180) || 1;
  return Array.from({ length: segmentCount + 1 }, (_, i) =>
    polarToCartesian(radius, from + ((to - from) * i) / segmentCount),
  );
}

/** Returns the SVG path of an annular sector between the angles `from` and `to`, in turns. */
export function buildRingSegmentPath(
  innerRadius: number,
  outerRadius: number,
  from: number,
  to: number,
): string {
  return `${buildSvgPath([...computeArcPoints(outerRadius, from, to), ...computeArcPoints(innerRadius, to, from)])}Z`;
}
