// The task form: the job kind, its main options, and the advanced options in a collapsed section.
import { createElement } from "../page/elements";
import type { Analysis, Column, JobKind, OptionDefinition } from "./api";
import { canBeTarget } from "./columns";
import {
  setOption,
  createSelect,
  createField,
  createOptionField,
  type SettingsEditor,
  type FieldText,
} from "./fields";
import { createBox } from "./components";

/**
 * The options on the main form, with their labels and help text. A job kind that is not listed has
 * only advanced options.
 */
const mainOptionText: Partial<Record<JobKind, Record<string, FieldText>>> = {
  study: {
    available: {
      label: "Estimate it from",
      help: "",
      choiceLabels: {
        any: "Every input",
        same_day: "Results known the same day",
        probe: "Probe readings only",
      },
    },
    limit: {
      label: "Permit limit, if there is one",
      help: "30 means at most 30, and >5 at least 5. You then get the chance of a breach.",
    },
    horizon: {
      label: "Time ahead, for a forecast",
      help: "1d is tomorrow, and 6h is six hours on.",
    },
    classes: {
      label: "Class limits, to rank samples for testing",
      help: "5,10 gives low, medium and high, in place of a number.",
    },
  },
  index: {
    index: {
      label: "Index",
      help: "",
      choiceLabels: {
        "": "Choose an index",
        ccme: "CCME, against your own limits",
        iqa: "IQA (CETESB)",
        geometric5: "Geometric mean of five",
      },
    },
    limits: {
      label: "Limits, for CCME",
      help: "A table with the columns parameter, lower, upper and unit.",
    },
  },
};

/** Headings for the groups of study options, keyed by the first option declared in each group. */
const groupTitles: Record<string, string> = {
  target: "What to estimate",
  inputs: "Inputs and rows",
  join: "Earlier readings and forecasts",
  models: "Models and testing",
  impute: "Preparation",
  limits: "Indices and derived columns",
  study_file: "Saved settings",
};

export function createTaskSelector(
  analyses: Analysis[],
  selectedKind: JobKind,
  onSelect: (kind: JobKind) => void,
): HTMLElement {
  const radios = analyses.map(({ kind, title, description }) => {
    const radio = createElement("input", {
      type: "radio",
      name: "kind",
      value: kind,
      checked: kind === selectedKind,
    });
    radio.onchange = () => {
      onSelect(kind);
    };
    return createElement(
      "label",
      {},
      radio,
      createBox(
        "about",
        createElement("strong", {}, title),
        createElement("small", {}, description),
      ),
    );
  });
  return createElement(
    "div",
    { className: "tasks", role: "radiogroup", ariaLabel: "Task" },
    ...radios,
  );
}

function createTargetField(columns: Column[], editor: SettingsEditor): HTMLElement {
  const selectedTarget = editor.settings.target?.join(",") ?? "";
  const headers = columns.filter(canBeTarget).map(({ header }) => header);
  const selectValues = [...new Set(["", ...headers, selectedTarget])];
  const select = createSelect(
    "target",
    selectValues.map((header) => [header || "Choose a column", header]),
    selectedTarget,
  );
  select.required = !("study_file" in editor.settings);
  select.onchange = () => {
    setOption(editor, "target", [select.value]);
  };
  return createField("Column to estimate", select);
}

export function createMainFields(
  kind: JobKind,
  options: OptionDefinition[],
  columns: Column[],
  editor: SettingsEditor,
) {
  const fields = Object.entries(mainOptionText[kind] ?? {}).flatMap(([name, fieldText]) =>
    options
      .filter((option) => option.name === name)
      .map((option) => createOptionField(option, editor, fieldText)),
  );
  if (kind === "index") fields[0]?.querySelector("select")?.setAttribute("required", "");
  return kind === "study" ? [createTargetField(columns, editor), ...fields] : fields;
}

export function createAdvancedFields(
  kind: JobKind,
  options: OptionDefinition[],
  editor: SettingsEditor,
): HTMLElement[] {
  const fields = options
    .filter(({ name }) => !(name in (mainOptionText[kind] ?? {})))
    .flatMap((option) => {
      const title = kind === "study" ? groupTitles[option.name] : undefined;
      return [
        ...(title ? [createElement("h3", {}, title)] : []),
        createOptionField(option, editor),
      ];
    });
  const searchInput = createElement("input", {
    type: "search",
    placeholder: "Find an option",
    ariaLabel: "Find an option",
  });
  searchInput.oninput = () => {
    const query = searchInput.value.toLowerCase();
    for (const field of fields) field.hidden = !field.textContent.toLowerCase().includes(query);
  };

  return [searchInput, createBox("fields", ...fields)];
}
