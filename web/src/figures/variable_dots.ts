// The axis and dot layers of a variable, shared by the pair plot and the variable time series.
import type { TopLevelSpec } from "vega-lite";
import type { VariableSamples } from "../variables";
import { censoredLegendText, censoredShape, buildValueAxis } from "./points";
import { attachTable, type Layer, type LayerSpec, type DataTable } from "./style";

export const detectedColour = "#0072b2";
export const censoredColour = "#d55e00";

/** Attaches an export table to a multi-view `spec`, so that it can be used as one figure. */
export function buildCompositeSpec(spec: TopLevelSpec, buildTable: () => DataTable): LayerSpec {
  return { ...spec, ...attachTable(buildTable) } as LayerSpec;
}

/** Returns one export table row per plotted sample of a variable. */
export function buildVariableRows(
  { label, values, censored }: VariableSamples,
  getPositionColumns: (i: number) => DataTable[number],
): DataTable {
  return values.map((value, i) => ({
    variable: label,
    ...getPositionColumns(i),
    value,
    censored: censored.includes(i),
  }));
}

export function buildVariableAxis(
  { least: min, most: max, isLog }: VariableSamples,
  axisLength: number,
) {
  const { low, high, scale, axis } = buildValueAxis([min, max], isLog);
  const decadeTicks = axis.values?.filter((tick) => Number.isInteger(Math.log10(tick))) ?? [];
  const hasTooManyTicks = decadeTicks.length > 2 && (axis.values ?? []).length > axisLength / 22;
  const ticks = isLog
    ? { ...axis, ...(hasTooManyTicks && { values: decadeTicks }) }
    : { tickCount: Math.max(3, Math.round(axisLength / 40)) };
  return { low, high, type: "quantitative" as const, scale, axis: ticks };
}

export function buildDotLayers(dots: { isCensored: boolean }[], size: number): Layer[] {
  const opacity = dots.length > 300 ? 0.45 : 0.75;
  const layers: Layer[] = [
    {
      data: { values: dots.filter((dot) => !dot.isCensored) },
      mark: { type: "circle", size, opacity, color: detectedColour },
    },
  ];
  const values = dots.filter((dot) => dot.isCensored);
  const style = { shape: censoredShape, size: 2 * size, strokeWidth: 0.8, color: censoredColour };
  if (values.length > 0) layers.push({ data: { values }, mark: { type: "point", ...style } });
  return layers;
}

export function formatDotNotes(variables: VariableSamples[]): (string | false)[] {
  const hasClampedValues = variables.some((variable) => variable.onEdge > 0);
  return [
    variables.some(({ censored }) => censored.length > 0) && censoredLegendText,
    hasClampedValues && "Values of zero or less lie on the edge of a log axis.",
  ];
}
