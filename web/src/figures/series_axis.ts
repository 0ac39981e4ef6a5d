// The x axis of a series plot: time, or file order if any sample has no time.

import { formatDateAxisTitle } from "./axes";
import type { PredictionPoint } from "./points";
import type { FigureContext } from "./style";

export type PositionedPoint = PredictionPoint & { x: number };

/**
 * Assigns `x` to each point, filters each partition by the selected `span` and `station`, and
 * builds the x channel.
 */
export function layOutSeries(
  pointsByPartition: PredictionPoint[][],
  { span = [0, 1], station, width }: FigureContext,
) {
  const hasTime = pointsByPartition.flat().every((point) => point.time !== null);
  const allPartitions = pointsByPartition.map((points) =>
    points.map((point) => ({ ...point, x: hasTime ? Number(point.time) : point.number })),
  );
  const xValues = allPartitions.flat().map(({ x }) => x);
  const [first, last] = [Math.min(...xValues), Math.max(...xValues)];
  const interpolateX = (fraction: number) => (1 - fraction) * first + fraction * last;
  const domain = [interpolateX(span[0]), interpolateX(span[1])] as [number, number];
  const isVisible = (point: PositionedPoint) =>
    point.x >= domain[0] && point.x <= domain[1] && point.station === (station ?? point.station);
  return {
    hasTime,
    allPartitions,
    domain,
    visiblePartitions: allPartitions.map((points) => points.filter(isVisible)),
    x: {
      field: "x",
      type: hasTime ? ("temporal" as const) : ("quantitative" as const),
      scale: hasTime ? { type: "utc" as const, domain } : { nice: false, domain },
      axis: {
        title: hasTime ? formatDateAxisTitle(domain) : "Sample",
        grid: false,
        tickCount: Math.max(Math.floor(width / 90), 5),
      },
    },
  };
}
