// Form fields generated from the commands' option definitions.
import { createButton, createElement } from "../page/elements";
import { api, type OptionDefinition, type OptionValues } from "./api";
import { createBox, capitalise, createHint, renderAsync } from "./components";

type FormControl = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/**
 * Mutable option values and a change callback. An option at its default has no entry in `settings`.
 */
export interface SettingsEditor {
  settings: OptionValues;
  onChange: (name: string) => unknown;
}

/**
 * Sets option `name` to the non-blank `values`, or unsets it if there are none, and calls
 * `onChange`.
 */
export function setOption(
  { settings, onChange }: SettingsEditor,
  name: string,
  values: string[],
): void {
  settings[name] = values.filter((value) => value.trim() !== "");
  if (settings[name].length === 0) Reflect.deleteProperty(settings, name);
  onChange(name);
}

let fieldCount = 0;

export function createField(label: string, control: FormControl, help = ""): HTMLElement {
  control.id = `field-${++fieldCount}`;
  const helpText = Object.assign(createHint(help), { id: `${control.id}-help` });
  control.setAttribute("aria-describedby", helpText.id);
  return createBox(
    "field",
    createElement("label", { htmlFor: control.id }, label),
    control,
    helpText,
  );
}

export function createSelect(
  name: string,
  options: [text: string, value: string][],
  selectedValue: string,
) {
  const items = options.map(
    ([text, value]) => new Option(text, value, false, value === selectedValue),
  );
  return createElement("select", { name }, ...items);
}

function createFileField(
  option: OptionDefinition,
  editor: SettingsEditor,
  label: string,
  help: string,
): HTMLElement {
  const { name, type } = option;
  const fileInput = createElement("input", { type: "file", name, multiple: type === "list" });
  const status = createBox("chosen");
  const renderSelectedFiles = async () => {
    const uploads = (await api.listUploads()).filter(({ id }) =>
      editor.settings[name]?.includes(id),
    );
    const removeButton = createButton("Remove", () => uploadFiles([]));
    return uploads.length > 0 ? [uploads.map((file) => file.name).join(", "), removeButton] : [];
  };
  const uploadFiles = (files: File[]) =>
    renderAsync(status, async () => {
      fileInput.value = "";
      const ids = (await Promise.all(files.map(api.uploadFile))).map(({ id }) => id);
      setOption(editor, name, ids);
      return renderSelectedFiles();
    });
  fileInput.onchange = () => uploadFiles([...(fileInput.files ?? [])]);
  if (name in editor.settings) void renderAsync(status, renderSelectedFiles);
  const fieldElement = createField(label, fileInput, help);
  fileInput.after(status);
  return fieldElement;
}

function createControl(
  option: OptionDefinition,
  values: string[],
  choiceLabels: Record<string, string>,
): FormControl {
  const { name, type, choices } = option;
  if (type === "switch")
    return createElement("input", { type: "checkbox", name, checked: values[0] === "true" });
  if (type === "list")
    return createElement("textarea", { name, rows: 1, value: values.join("\n") });
  if (choices.length === 0)
    return createElement("input", { name, value: values[0] ?? "", placeholder: option.default });
  const selectValues = choices.includes(option.default) ? choices : ["", ...choices];
  const items = selectValues.map((value): [string, string] => [
    choiceLabels[value] ?? value,
    value,
  ]);
  return createSelect(name, items, values[0] ?? option.default);
}

/**
 * Overrides the label and help text of an option's definition, for the options on the main form.
 */
export interface FieldText {
  label?: string;
  help?: string;
  choiceLabels?: Record<string, string>;
}

export function createOptionField(
  option: OptionDefinition,
  editor: SettingsEditor,
  fieldText: FieldText = {},
) {
  const { name, type } = option;
  const label = fieldText.label ?? capitalise(name.replaceAll("_", " "));
  const help =
    fieldText.help ??
    option.help.replace(
      /Repeat it for [^.]*/,
      option.is_file ? "Choose one or several" : "Give one on each line",
    );
  if (option.is_file) return createFileField(option, editor, label, help);
  const control = createControl(option, editor.settings[name] ?? [], fieldText.choiceLabels ?? {});
  control.onchange = () => {
    const text = type === "switch" ? String((control as HTMLInputElement).checked) : control.value;
    setOption(editor, name, text === option.default ? [] : text.split("\n"));
  };
  return createField(label, control, help);
}
