import { getItem } from "../data";
import { createShapBuilder, getFeature, formatFeatureCountNote } from "./shap_common";
import { layOutLabelledRows } from "./labelled_rows";
import { buildStackedBarSpec } from "./stacked_bars";
import { getModelStyle, attachTable } from "./style";
import { formatSignificant, buildTitle, appendUnit, wrapText } from "./formatting";

/**
 * Builds a bar chart of each feature's mean absolute SHAP value, stacked by class if there are any.
 */
export const buildShapBarSpec = createShapBuilder<null>(
  ({ analysis, title, shap, features }, { model, width }) => {
    const errorNote = shap.standardError
      ? `; standard error up to ${formatSignificant(shap.standardError)}`
      : "";
    const note = `n = ${analysis.explained.count}; ${shap.method}${errorNote}. ${formatFeatureCountNote(features.length, shap) || ""}`;
    const axisTitle = appendUnit(
      "Mean |SHAP value|",
      analysis.classes ? "log-odds" : analysis.unit,
    );
    if (analysis.classes) {
      const rows = shap.inputs.map((key) => getFeature(analysis, key).name);
      const values = rows.map((_, row) =>
        shap.outputs.map((output) => getItem(output.importance, row)),
      );
      return buildStackedBarSpec(
        { title, note, axis: axisTitle, legend: analysis.classes, rows, values },
        width,
      );
    }
    const names = features.map(({ name }) => name);
    const { frame, y } = layOutLabelledRows(names, width, names.length > 12 ? 24 : 32);
    const values = features.map(({ importance }, y) => ({
      y,
      importance,
      label: formatSignificant(importance),
    }));
    return {
      ...frame,
      ...attachTable(() =>
        features.map(({ name, importance }) => ({ input: name, mean_absolute_shap: importance })),
      ),
      title: buildTitle(title, [note], width),
      data: { values },
      encoding: {
        x: {
          field: "importance",
          type: "quantitative",
          axis: { title: wrapText(axisTitle, frame.width), tickCount: 5 },
        },
        y: { ...y, axis: { ...y.axis, grid: false } },
      },
      layer: [
        {
          mark: {
            type: "bar",
            orient: "horizontal",
            size: 16,
            color: getModelStyle(model.name).colour,
          },
        },
        { mark: { type: "text", align: "left", dx: 4 }, encoding: { text: { field: "label" } } },
      ],
    };
  },
);
