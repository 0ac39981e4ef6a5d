// The detail view of one sample's prediction: its values, warnings and SHAP waterfall.
import { getItem, type Analysis, type NullableNumber, type ShapResult } from "../data";
import { computeWaterfallSteps, type WaterfallStep } from "../figures/waterfall_steps";
import { formatSignificant } from "../figures/formatting";
import { createElement } from "../page/elements";
import type { Explanation, ModelInfo, Prediction } from "./api";
import { createBox, capitalise, createHint, createList } from "./components";

/**
 * Formats `probability` as a percentage. Values below 0.01 or above 0.99 are shown as bounds,
 * because a model cannot justify 0% or 100%.
 */
export function formatProbability(probability: NullableNumber): string {
  if (probability === null) return "";
  return probability < 0.01
    ? "under 1%"
    : probability > 0.99
      ? "over 99%"
      : `${Math.round(100 * probability)}%`;
}

export const formatPredictedValue = ({ predicted }: Prediction) =>
  typeof predicted === "string" ? predicted : formatSignificant(predicted);

export const formatInterval = ({ lower, upper }: Prediction) =>
  lower === null ? "" : `${formatSignificant(lower)} to ${formatSignificant(upper)}`;

/**
 * Computes the same waterfall steps as the report, by wrapping `explanations` in a one-sample
 * `Analysis`. `classIndex` is 0 for regression.
 */
function computeExplanationSteps(explanations: Explanation[], classIndex: number): WaterfallStep[] {
  const features = getItem(explanations, 0).contributions.map(
    ({ input, unit, value, is_censored: isCensored }) => ({
      name: input,
      unit,
      categories: typeof value === "string" ? [value] : [],
      value: [typeof value === "string" ? (value ? 0 : null) : value],
      censored: isCensored ? [0] : [],
    }),
  );
  const outputs = explanations.map(({ base, contributions }) => ({
    base,
    total: [contributions.reduce((sum, { shap }) => sum + shap, base)],
    shap: contributions.map(({ shap }) => [shap]),
  }));
  const shap = { inputCount: features.length, inputs: [...features.keys()], outputs } as ShapResult;
  const steps = computeWaterfallSteps(
    { explained: { inputs: features } } as unknown as Analysis,
    shap,
    0,
    classIndex,
  );
  const [{ bound: clampAdjustment }, { to }] = [getItem(explanations, 0), getItem(steps, -1)];
  return clampAdjustment === 0
    ? steps
    : [...steps, { label: "Held to what is possible", from: to, to: to + clampAdjustment }];
}

function createWaterfallTable(
  steps: WaterfallStep[],
  formatValue: (value: number) => string,
): HTMLElement {
  const [baseValue, finalValue] = [getItem(steps, 0).from, getItem(steps, -1).to];
  const cumulativeValues = [baseValue, ...steps.map(({ to }) => to)];
  const min = Math.min(...cumulativeValues);
  const scale = 100 / (Math.max(...cumulativeValues) - min || 1);
  const createRow = ({ label, from, to }: WaterfallStep, className: string, text: string) => {
    const bar = createElement("span");
    bar.style.left = `${(Math.min(from, to) - min) * scale}%`;
    bar.style.width = `${Math.abs(to - from) * scale}%`;
    const track = createBox("track", bar);
    track.style.setProperty("--end", `${(to - min) * scale}%`);
    const cells = [createElement("td", {}, track), createElement("td", {}, text)];
    return createElement(
      "tr",
      { className },
      createElement("th", { scope: "row" }, label),
      ...cells,
    );
  };
  const createEndpointRow = (label: string, value: number) =>
    createRow({ label, from: value, to: value }, "end", formatValue(value));
  const bars = steps.map((step) => {
    const magnitude = formatValue(Math.abs(step.to - step.from));
    const sign = parseFloat(magnitude) === 0 ? "" : step.to > step.from ? "+" : "−";
    return createRow(step, step.to > step.from ? "raises" : "lowers", sign + magnitude);
  });
  return createElement(
    "table",
    { className: "waterfall" },
    createEndpointRow("A typical sample", baseValue),
    ...bars,
    createEndpointRow("This sample", finalValue),
  );
}

function formatLimit({
  least_allowed: lowerLimit,
  most_allowed: upperLimit,
  unit,
}: ModelInfo): string {
  if (lowerLimit === null) return `above ${String(upperLimit)} ${unit}`;
  return upperLimit === null
    ? `below ${lowerLimit} ${unit}`
    : `outside ${lowerLimit} to ${upperLimit} ${unit}`;
}

/** Appends the class's value range to `name`, for example "medium (5 to 10 µg/L)". */
function formatClassLabel(
  { classes, class_thresholds: thresholds, unit }: ModelInfo,
  name: string,
): string {
  const [lowerBound, upperBound] = [
    thresholds[classes.indexOf(name) - 1],
    thresholds[classes.indexOf(name)],
  ];
  if (thresholds.length === 0 || /\d/.test(name)) return name;
  const range =
    lowerBound === undefined
      ? `up to ${String(upperBound)}`
      : upperBound === undefined
        ? `above ${lowerBound}`
        : `${lowerBound} to ${upperBound}`;
  return `${name} (${`${range} ${unit}`.trim()})`;
}

function createSummary(prediction: Prediction, model: ModelInfo): HTMLElement {
  const createStatistic = (className: string, title: string, value: string, unit = "") =>
    createBox(
      `fact ${className}`,
      createHint(title),
      createElement("strong", {}, value),
      " ",
      createElement("small", {}, unit),
    );
  const { breach: exceedanceProbability, lower, probabilities } = prediction;
  const unit = probabilities ? "" : model.unit;
  const intervalLabel = `${Number((100 * model.interval).toFixed(1))}% interval`;
  const time = prediction.identifiers?.forecast_time?.replace(/T(\d+:\d+).*/, ", $1");
  return createBox(
    "facts",
    createStatistic(
      "value",
      time ? `${model.target} on ${time}` : `Estimated ${model.target}`,
      formatPredictedValue(prediction),
      unit,
    ),
    ...(lower === null
      ? []
      : [createStatistic("interval", intervalLabel, formatInterval(prediction), unit)]),
    ...(exceedanceProbability === null
      ? []
      : [
          createStatistic(
            exceedanceProbability >= 0.5 ? "breach warns" : "breach",
            `Chance of being ${formatLimit(model)}`,
            formatProbability(exceedanceProbability),
          ),
        ]),
    ...model.classes.map((name) =>
      createStatistic(
        "",
        `Chance of ${formatClassLabel(model, name)}`,
        formatProbability(probabilities?.[name] ?? null),
      ),
    ),
  );
}

function createExplanationSection(prediction: Prediction, outputs: Explanation[]): Node[] {
  if (outputs.length === 0) return [];
  const classIndex = outputs.findIndex((output) => output.class === prediction.predicted);
  const steps = computeExplanationSteps(outputs, Math.max(classIndex, 0));
  // All steps use the decimal count of the largest value, so that the reader can sum them.
  const maxMagnitude = Math.max(...steps.flatMap(({ from, to }) => [Math.abs(from), Math.abs(to)]));
  const decimals = Math.min(Math.max(2 - Math.floor(Math.log10(maxMagnitude || 1)), 0), 20);
  const formatValue = (value: number) =>
    classIndex < 0
      ? value.toFixed(decimals)
      : `${(100 * value).toFixed(maxMagnitude < 0.2 ? 1 : 0)}%`;
  const title =
    classIndex < 0
      ? "What moved the estimate"
      : `What moved the chance of ${formatPredictedValue(prediction)}`;
  return [createElement("h3", {}, title), createWaterfallTable(steps, formatValue)];
}

/** The flags whose message begins with a name, such as pH, that must not be capitalised. */
const codesLedByInputName = new Set(["outside_training_range", "stale_input"]);

/** Formats the flags as sentences, merging all missing-feature flags into one. */
function formatWarnings({ diagnostics, probabilities }: Prediction): string[] {
  const missingFlags = diagnostics.filter(({ code }) => code === "missing_input");
  const missingFeatures = missingFlags.map(({ arguments: { input = "", important } }) =>
    important ? `${input} (important)` : input,
  );
  const otherWarnings = diagnostics
    .filter((flag) => !missingFlags.includes(flag))
    .map(({ code, message }) => (codesLedByInputName.has(code) ? message : capitalise(message)));
  if (probabilities && missingFlags.some((flag) => flag.arguments.important))
    otherWarnings.push(
      "An important reading is missing, so the chances may look surer than they are",
    );
  return missingFeatures.length > 0
    ? [...otherWarnings, `Not measured: ${missingFeatures.join(", ")}`]
    : otherWarnings;
}

/** Returns a note if the decision rule selected a class other than the most probable one. */
function createDecisionRuleNote({ predicted, probabilities = {} }: Prediction): Node[] {
  const predictedProbability = probabilities[String(predicted)] ?? 1;
  if (Object.values(probabilities).every((probability) => probability <= predictedProbability))
    return [];
  return [
    createHint(
      "Another class is likelier. The study’s rule gives rare or worrying classes more weight, so that they are not missed.",
    ),
  ];
}

export function createPredictionDetails(
  prediction: Prediction,
  models: ModelInfo[],
  explanations: Explanation[],
) {
  const hasSameTarget = ({ target }: { target: string }) => target === prediction.target;
  const warningList = createList(formatWarnings(prediction));
  // Per-group models can have different classes, so match the model by its class set.
  const classes = Object.keys(prediction.probabilities ?? {})
    .sort()
    .join();
  const targetModels = models.filter(hasSameTarget);
  const model =
    targetModels.find((candidate) => [...candidate.classes].sort().join() === classes) ??
    getItem(targetModels, 0);
  return createBox(
    "estimate",
    createSummary(prediction, model),
    ...createDecisionRuleNote(prediction),
    ...(prediction.flags.length > 0
      ? [createBox("cautions", createElement("h3", {}, "Treat with care"), warningList)]
      : []),
    ...createExplanationSection(prediction, explanations.filter(hasSameTarget)),
  );
}
