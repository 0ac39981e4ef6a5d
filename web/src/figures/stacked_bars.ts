import { getItem } from "../data";
import type { StackedBarData } from "../panels";
import { buildClassColourChannel } from "./class_colours";
import { layOutLabelledRows } from "./labelled_rows";
import { attachTable, type LayerSpec } from "./style";
import { formatSignificant, buildTitle, wrapText } from "./formatting";

/** Builds one horizontal bar per row, stacked by class. */
export function buildStackedBarSpec(panel: StackedBarData, width: number): LayerSpec {
  const { frame, y } = layOutLabelledRows(panel.rows, Math.min(width, 640), 24);
  const { param, color } = buildClassColourChannel(panel.legend);
  const values = panel.values.flatMap((classValues, row) => {
    let end = 0;
    return classValues.map((classValue, classIndex) => {
      const valueText = Number.isInteger(classValue) ? classValue : formatSignificant(classValue);
      const tooltipText = `${getItem(panel.rows, row)}, ${getItem(panel.legend.names, classIndex)}: ${valueText}`;
      return { y: row, of: classIndex, start: end, end: (end += classValue), tip: tooltipText };
    });
  });
  const axis = { title: wrapText(panel.axis, frame.width), tickCount: 5 };
  return {
    ...frame,
    ...attachTable(() =>
      panel.values.flatMap((classValues, row) =>
        classValues.map((value, classIndex) => ({
          of: panel.rows[row],
          class: panel.legend.names[classIndex],
          value,
        })),
      ),
    ),
    params: [...frame.params, param],
    title: buildTitle(panel.title, [panel.note !== "" && panel.note], width),
    data: { values },
    encoding: {
      x: { field: "start", type: "quantitative", axis },
      x2: { field: "end" },
      y: { ...y, axis: { ...y.axis, grid: false } },
      color,
      tooltip: { field: "tip" },
    },
    layer: [{ mark: { type: "bar", orient: "horizontal", size: 16 } }],
  };
}
