import type { FeatureSetsData } from "../panels";
import { buildValueAxis } from "./points";
import { getModelStyle, attachTable, type LayerSpec } from "./style";
import { formatSignificant, buildTitle, wrapText } from "./formatting";

const height = 220;

/** Builds a line chart of each learner's error on each feature set. */
export function buildFeatureSetsSpec(
  { title, axis: axisTitle, lines }: FeatureSetsData,
  width: number,
): LayerSpec {
  const values = lines.flatMap(({ title: model, errors }) =>
    errors.map((error, i) => ({ model, set: i + 1, error })),
  );
  const errors = values.flatMap(({ error }) => error ?? []);
  const isLog = Math.min(...errors) > 0 && Math.max(...errors) > 8 * Math.min(...errors);
  const y = buildValueAxis(errors, isLog);
  const buildModelChannel = (property: "colour" | "shape") => ({
    field: "model",
    scale: {
      domain: lines.map((line) => line.title),
      range: lines.map(({ model }) => getModelStyle(model)[property]),
    },
    legend: {
      title: null,
      orient: "bottom",
      columns: Math.max(2, Math.floor(width / 140)),
    } as const,
  });
  return {
    ...attachTable(() => values),
    title: buildTitle(title, [], width),
    width: Math.min(width, 560) - 70,
    height,
    data: {
      values: values
        .map((point) => ({
          ...point,
          tip: `${point.model}, set ${point.set}: ${formatSignificant(point.error)}`,
        }))
        .reverse(),
    },
    encoding: {
      x: { field: "set", type: "ordinal", axis: { title: "Input set", labelAngle: 0 } },
      y: {
        field: "error",
        type: "quantitative",
        scale: y.scale,
        axis: { ...y.axis, title: wrapText(axisTitle, height) },
      },
    },
    layer: [
      {
        mark: { type: "line", strokeWidth: 1.2 },
        encoding: { color: buildModelChannel("colour") },
      },
      {
        mark: { type: "point", filled: true, size: 55, opacity: 1 },
        encoding: {
          color: buildModelChannel("colour"),
          shape: buildModelChannel("shape"),
          tooltip: { field: "tip" },
        },
      },
    ],
  };
}
