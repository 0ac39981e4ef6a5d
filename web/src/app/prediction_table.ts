// The table of predictions for a file of samples.
import { appendUnit } from "../figures/formatting";
import { createButton, createElement } from "../page/elements";
import { api, type ModelInfo, type ModelFileInfo, type Prediction, type SampleSource } from "./api";
import {
  createPredictionDetails,
  formatProbability,
  formatInterval,
  formatPredictedValue,
} from "./prediction_details";
import {
  createBox,
  formatCount,
  createCollapsible,
  createHint,
  createList,
  downloadBlob,
  renderAsync,
  createTable,
} from "./components";

const maxDisplayedRows = 200;

const createNoteSection = (notes: string[]) =>
  notes.length > 0 ? [createCollapsible(formatCount(notes.length, "note"), createList(notes))] : [];

/**
 * Selects the `predictions` of up to `maxDisplayedRows` of the `sampleCount` samples, with a
 * description of the order: latest first for forecasts, by priority if there is a positive class,
 * and otherwise file order.
 */
function selectTopPredictions(
  predictions: Prediction[],
  sampleCount: number,
  { models, horizon_seconds: horizonSeconds }: ModelFileInfo,
) {
  const positiveClass = models.find((model) => model.concern !== null)?.concern;
  const countPrefix = sampleCount > maxDisplayedRows ? `${maxDisplayedRows} ` : "";
  const [description, getRank]: [string, (prediction: Prediction, sampleIndex: number) => number] =
    horizonSeconds > 0
      ? [`The ${countPrefix}latest are at the top.`, (_, sampleIndex) => sampleCount - sampleIndex]
      : positiveClass
        ? [
            `The ${countPrefix}likeliest to be ${positiveClass} are at the top.`,
            (prediction, sampleIndex) => prediction.priority ?? sampleIndex + 1,
          ]
        : [
            countPrefix && `The first ${countPrefix}are shown.`,
            (_, sampleIndex) => sampleIndex + 1,
          ];
  const displayed = predictions
    .map((prediction, i) => ({ prediction, rank: getRank(prediction, i % sampleCount) }))
    .filter(({ rank }) => rank <= maxDisplayedRows)
    .sort((a, b) => a.rank - b.rank)
    .map(({ prediction }) => prediction);
  return { description, displayed };
}

function createPredictionTable(
  predictions: Prediction[],
  models: ModelInfo[],
  showExplanation: (prediction: Prediction) => unknown,
) {
  const anyPrediction = (predicate: (prediction: Prediction) => unknown) =>
    predictions.some(predicate);
  const defineColumn = (title: string, renderCell: (prediction: Prediction) => string | Node) => ({
    title,
    renderCell,
  });
  const identifierNames = Object.keys(predictions[0]?.identifiers ?? {});
  const columns = [
    ...(anyPrediction(({ priority }) => priority)
      ? [defineColumn("Priority", ({ priority }) => String(priority ?? ""))]
      : []),
    defineColumn("Row", ({ row }) => String(row)),
    ...identifierNames.map((name) =>
      defineColumn(name, ({ identifiers }) => identifiers?.[name] ?? ""),
    ),
    defineColumn("Target", (prediction) => {
      const model = models.find(({ target }) => target === prediction.target);
      return appendUnit(prediction.target, prediction.probabilities ? "" : (model?.unit ?? ""));
    }),
    defineColumn("Estimate", (prediction) =>
      createElement("strong", {}, formatPredictedValue(prediction)),
    ),
    ...(anyPrediction(formatInterval) ? [defineColumn("Interval", formatInterval)] : []),
    ...[...new Set(models.flatMap(({ classes }) => classes))].map((name) =>
      defineColumn(`Chance of ${name}`, ({ probabilities }) =>
        formatProbability(probabilities?.[name] ?? null),
      ),
    ),
    ...(anyPrediction(({ breach: exceedanceProbability }) => exceedanceProbability !== null)
      ? [
          defineColumn("Chance of breach", ({ breach: exceedanceProbability }) =>
            formatProbability(exceedanceProbability),
          ),
        ]
      : []),
    defineColumn("Flags", ({ flags }) =>
      createElement("small", { className: "warns" }, flags.join("; ")),
    ),
    defineColumn("", (prediction) =>
      createButton(
        "Why?",
        () => showExplanation(prediction),
        `Why? Row ${prediction.row}, ${prediction.target}`,
      ),
    ),
  ];
  const rows = predictions.map((prediction) =>
    columns.map(({ renderCell }) => renderCell(prediction)),
  );
  return createTable(
    columns.map(({ title }) => title),
    rows,
    "predictions",
  );
}

export async function loadPredictionTable(
  jobId: string,
  modelFile: ModelFileInfo,
  samples: SampleSource,
) {
  const { models } = modelFile;
  const { predictions, notes } = await api.predict(jobId, samples);
  const sampleCount = predictions.length / new Set(predictions.map(({ target }) => target)).size;
  const explanationBox = createBox("why");
  const closeForm = createElement(
    "form",
    { method: "dialog" },
    createElement("button", {}, "Close"),
  );
  const dialog = createElement("dialog", { ariaLabel: "Explanation" }, explanationBox, closeForm);
  const showExplanation = (prediction: Prediction) => {
    explanationBox.replaceChildren(createHint("Working it out"));
    dialog.showModal();
    return renderAsync(explanationBox, async () => {
      const { explanations } = await api.explain(
        jobId,
        samples,
        predictions.indexOf(prediction) % sampleCount,
      );
      return [
        createElement("h2", {}, `Row ${prediction.row}`),
        createPredictionDetails(prediction, models, explanations),
      ];
    });
  };
  const { description, displayed } = selectTopPredictions(predictions, sampleCount, modelFile);
  const status = createBox("status");
  const downloadButton = createButton("Download all as CSV", () =>
    renderAsync(status, async () => {
      downloadBlob("predictions.csv", await api.predictAsCsv(jobId, samples));
      return [];
    }),
  );
  const flaggedCount = predictions.filter(({ flags }) => flags.length > 0).length;
  const summary = createElement(
    "p",
    {},
    `${formatCount(sampleCount, "sample")}, with ${formatCount(flaggedCount, "flagged estimate")}. ${description}`,
  );
  const table = createPredictionTable(displayed, models, showExplanation);
  return [
    createBox("top", summary, downloadButton),
    status,
    table,
    ...createNoteSection(notes),
    dialog,
  ];
}
