import type { GroupErrorsData } from "../panels";
import { buildBoxLayers, formatBoxTooltip, getBoxLevels } from "./box_plot";
import { layOutLabelledRows } from "./labelled_rows";
import { foregroundColour, getModelStyle, attachTable, type Layer, type LayerSpec } from "./style";
import { formatSignificant, buildTitle, appendUnit, wrapText } from "./formatting";

const columnWidth = 42;

/** Builds a box plot of the errors in each group of samples, with columns for count and RMSE. */
export function buildGroupErrorsSpec(
  { model, title, by: groupingLabel, unit, groups }: GroupErrorsData,
  width: number,
): LayerSpec {
  const { frame, y } = layOutLabelledRows(
    groups.map(({ name }) => name),
    Math.min(width, 560) - 2 * columnWidth + 20,
    26,
  );
  const boxes = groups.map(({ name, box, bias }) => ({
    ...box,
    colour: getModelStyle(model).colour,
    tip: `${formatBoxTooltip(name, box)}, mean ${formatSignificant(bias)}`,
  }));
  const buildTextColumn = (columnOffset: number, heading: string, texts: string[]): Layer => ({
    data: { values: [{ y: -0.8, text: heading }, ...texts.map((text, y) => ({ y, text }))] },
    mark: { type: "text", align: "right" },
    encoding: { x: { value: frame.width + columnOffset * columnWidth }, text: { field: "text" } },
  });
  const axis = {
    title: wrapText(appendUnit("Predicted − observed", unit), frame.width + 40),
    tickCount: 4,
  };
  return {
    ...frame,
    ...attachTable(() =>
      groups.map(({ name, count, bias, rmse, box }) => ({
        group: name,
        n: count,
        mean_error: bias,
        rmse,
        ...getBoxLevels(box),
      })),
    ),
    title: buildTitle(
      title,
      [`${groupingLabel}. The RMSE includes errors beyond the whiskers.`],
      width,
    ),
    encoding: { x: { field: "x", type: "quantitative", axis } },
    layer: [
      {
        data: { values: [{ x: 0 }] },
        mark: { type: "rule", color: foregroundColour, strokeDash: [4, 3] },
      },
      {
        encoding: { y: { ...y, axis: { ...y.axis, grid: false } } },
        layer: [
          ...buildBoxLayers(boxes, 14),
          buildTextColumn(
            0.9,
            "n",
            groups.map(({ count }) => String(count)),
          ),
          buildTextColumn(
            2,
            "RMSE",
            groups.map(({ rmse }) => formatSignificant(rmse)),
          ),
        ],
      },
    ],
  };
}
