// The Predict tab: applies a trained model to one sample from a form, or to a file of samples.
import { formatSignificant, appendUnit } from "../figures/formatting";
import { createElement } from "../page/elements";
import { api, type ModelFeature, type Job, type ModelFileInfo } from "./api";
import { createPredictionDetails } from "./prediction_details";
import { createSelect, createField, createOptionField, type SettingsEditor } from "./fields";
import { createErrorWithFixes } from "./error_fixes";
import {
  createBox,
  createCard,
  createDropZone,
  createCollapsible,
  createHint,
  createList,
  renderAsync,
} from "./components";
import { loadPredictionTable } from "./prediction_table";

function createFeatureField({
  header,
  name,
  unit,
  categories,
  least: min,
  most: max,
}: ModelFeature): HTMLElement {
  const label = appendUnit(name, unit);
  if (categories?.length)
    return createField(
      label,
      createSelect(
        header,
        ["", ...categories].map((category) => [category, category]),
        "",
      ),
    );
  const range =
    min === null ? "" : `Trained on ${formatSignificant(min)} to ${formatSignificant(max)}`;
  return createField(label, createElement("input", { name: header, autocomplete: "off" }), range);
}

function createSampleForm(
  jobId: string,
  {
    inputs: features,
    models,
    needs_time: needsTime,
    horizon_seconds: horizonSeconds,
  }: ModelFileInfo,
): HTMLElement {
  const result = createElement(
    "div",
    { ariaLive: "polite" },
    createHint("Enter a sample’s readings, and its estimate appears here."),
  );
  const now = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString();
  const timeInput = createElement("input", {
    type: "datetime-local",
    name: "date",
    required: true,
    value: now.slice(0, 16),
  });
  const fields = [
    ...(needsTime ? [createField("Date and time", timeInput)] : []),
    ...features.map(createFeatureField),
  ];
  const instructions = createHint(
    horizonSeconds > 0 ? "Enter the latest readings, and when they were taken. " : "",
    "Leave out what was not measured. Write a non-detect as <0.05.",
  );
  const submitButton = createElement("button", { className: "primary" }, "Estimate");
  const form = createElement(
    "form",
    {},
    createCard("One sample", instructions, createBox("pairs", ...fields), submitButton),
  );
  const predictSample = async () => {
    const row = Object.fromEntries(new FormData(form)) as Record<string, string>;
    if (features.every(({ header }) => !row[header]?.trim()))
      throw new Error("Enter at least one reading.");
    const [{ predictions, notes }, { explanations }] = await Promise.all([
      api.predict(jobId, { rows: [row] }),
      api.explain(jobId, { rows: [row] }, 0),
    ]);
    const warnings = notes.length > 0 ? [createBox("cautions", createList(notes))] : [];
    return [
      ...warnings,
      ...predictions.map((prediction) => createPredictionDetails(prediction, models, explanations)),
    ];
  };
  // Mark the displayed prediction as stale when any form value changes.
  form.oninput = () => (result.className = result.querySelector(".estimate") ? "stale" : "");
  form.onsubmit = (event) => {
    event.preventDefault();
    void renderAsync(result, predictSample).then(() => {
      result.className = "";
      result.scrollIntoView({ block: "nearest" });
    });
  };
  return createBox("beside wide-form", form, createCard("Estimate", result));
}

async function createFilePredictionCard(
  jobId: string,
  modelFile: ModelFileInfo,
): Promise<HTMLElement> {
  const { inspect: inspectOptions, study: studyOptions = [] } = await api.getOptions();
  const result = createBox("result");
  let fileIds: string[] = [];
  const editor: SettingsEditor = {
    settings: {},
    onChange: () => fileIds.length > 0 && predictFiles(() => Promise.resolve(fileIds)),
  };
  const predictFiles = (getFileIds: () => Promise<string[]>): Promise<void> => {
    const loadPredictions = async () => {
      const { join = [], ...options } = editor.settings;
      return loadPredictionTable(jobId, modelFile, {
        files: (fileIds = await getFileIds()),
        options,
        join,
      });
    };
    return renderAsync(result, loadPredictions, (error) =>
      createErrorWithFixes("This file cannot be used", error, inspectOptions, editor),
    );
  };
  const subtitle = modelFile.needs_earlier_rows
    ? "This model looks back in time, so include the readings before each sample"
    : "Columns are matched by name, and units are converted";
  const dropZone = createDropZone(
    "Drop a file of new samples, or choose one",
    subtitle,
    (droppedFiles) =>
      predictFiles(async () =>
        (await Promise.all(droppedFiles.map(api.uploadFile))).map((file) => file.id),
      ),
  );
  const options = [
    ...inspectOptions,
    ...studyOptions.filter(({ name }) => name === "join" && modelFile.needs_time),
  ];
  const fields = createBox("fields", ...options.map((option) => createOptionField(option, editor)));
  return createCard(
    "Many samples",
    dropZone,
    result,
    createCollapsible("Correct the reading", fields),
  );
}

export async function createPredictTab({ id: jobId, messages }: Job): Promise<Node[]> {
  const modelFile = await api.getModelFileInfo(jobId);
  const form = modelFile.needs_earlier_rows ? [] : [createSampleForm(jobId, modelFile)];
  const disclaimer = "An estimate never certifies water as safe: confirm it with a measurement.";
  const hints = [...messages, disclaimer].map((line) => createHint(line));
  return [createBox("stack", ...hints, ...form, await createFilePredictionCard(jobId, modelFile))];
}
