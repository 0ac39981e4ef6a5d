import type { NullableNumber } from "../data";
import { censoredShape } from "./points";
import { mutedColour, foregroundColour, decreaseColour, increaseColour, type Layer } from "./style";
import { estimateTextWidth } from "./formatting";

export const legendWidth = 70;

/** Returns whether `name` fits as a legend title. If not, the caller must display it elsewhere. */
export function fitsLegend(name: string): boolean {
  return estimateTextWidth(name) <= 130;
}

/** Builds the colour channel for marks whose field `rank` is in [0, 1]. */
export function buildRankColourChannel(title: string, height: number) {
  const legend = {
    title: fitsLegend(title) ? title : null,
    titleOrient: "right" as const,

    offset: 10,
    gradientLength: Math.min(height, 120),
    gradientThickness: 8,
    values: [0, 1],
    labelExpr: "datum.value ? 'High' : 'Low'",
  };
  const scale = {
    domain: [0, 1],
    range: [decreaseColour, "#9a6fb0", increaseColour],
    interpolate: "lab" as const,
  };
  return { field: "rank", type: "quantitative" as const, scale, legend };
}

/** Draws `dots` coloured by `rank`, or grey if it is null. Censored values are triangles. */
export function buildRankedDotLayers(
  dots: { rank: NullableNumber; isCensored: boolean }[],
  title: string,
  height: number,
): Layer[] {
  const color = buildRankColourChannel(title, height);
  const tooltip = { field: "tip" };
  return [false, true].flatMap((isRanked) =>
    [false, true].flatMap((isCensored): Layer[] => {
      const values = dots.filter(
        (dot) => (dot.rank !== null) === isRanked && dot.isCensored === isCensored,
      );
      const style = isCensored
        ? { shape: censoredShape, size: 34, stroke: foregroundColour, strokeWidth: 0.6 }
        : { size: 18 };
      const mark = {
        type: "point",
        filled: true,
        opacity: 0.85,
        color: mutedColour,
        cursor: "pointer",
        ...style,
      } as const;
      return values.length === 0
        ? []
        : [{ data: { values }, mark, encoding: isRanked ? { color, tooltip } : { tooltip } }];
    }),
  );
}
