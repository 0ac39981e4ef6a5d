// Axis helpers shared by several figures.

import { scale } from "vega";

/** Builds a position channel for a fraction in `field`, with an axis from 0% to 100%. */
export function buildPercentChannel(field: string, title: string) {
  const axis = { title, format: ".0%", tickCount: 5 };
  return { field, type: "quantitative" as const, scale: { domain: [0, 1] }, axis };
}

/**
 * Adds the year to the title if all `times` (milliseconds since 1970) are in one year, because the
 * tick labels of a short range omit it.
 */
export function formatDateAxisTitle(times: number[]): string {
  const years = [...new Set(times.map((time) => new Date(time).getUTCFullYear()))];
  return years.length === 1 ? `Date in ${years.join()}` : "Date";
}

interface LinearScale {
  domain(bounds: number[]): LinearScale;
  nice(count: number): LinearScale;
  ticks(count: number): number[];
}

/** Creates a Vega linear scale over [`low`, `high`], used to compute round tick values. */
export function createLinearScale(low: number, high: number): LinearScale {
  return (scale("linear") as () => LinearScale)().domain([low, high]);
}
