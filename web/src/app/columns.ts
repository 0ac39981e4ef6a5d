// The column table of the setup screen: each column's inferred type, and a control for its role.
import { createElement } from "../page/elements";
import type { Column, Inspection, JobKind } from "./api";
import { setOption, createSelect, type SettingsEditor } from "./fields";
import {
  createBox,
  capitalise,
  formatCount,
  createCollapsible,
  createList,
  createTable,
} from "./components";

const columnTypeLabels = { number: "Numbers", category: "Names", time: "Dates", text: "Text" };
const roleLabels: Record<string, string> = {
  measurement: "Input",
  coordinate: "Input",
  station: "Station",
  time: "Time",
};

const formatCompactNumber = (value: number) => String(Number(value.toPrecision(5)));

export const canBeTarget = ({ role, kind }: Column) =>
  role === "measurement" && (kind === "number" || kind === "category");

export function formatInspectionSummary({
  rows: rowCount,
  columns,
  first_time: firstTime,
  last_time: lastTime,
}: Inspection): string {
  const formatDate = (time: string) => time.slice(0, 10);
  const dateRange =
    firstTime && lastTime ? `, from ${formatDate(firstTime)} to ${formatDate(lastTime)}` : "";
  return `${formatCount(rowCount, "sample")} and ${formatCount(columns.length, "column")}${dateRange}`;
}

function createCompletenessMeter(
  { filled: filledCount, censored: censoredCount, unreadable: unreadableCount }: Column,
  rowCount: number,
): HTMLElement {
  const meter = createElement("meter", { max: rowCount, value: filledCount, ariaHidden: "true" });
  const notes = [
    ...(censoredCount > 0
      ? [createElement("small", {}, formatCount(censoredCount, "non-detect"))]
      : []),
    ...(unreadableCount > 0
      ? [createElement("small", { className: "warns" }, `${unreadableCount} unreadable`)]
      : []),
  ];
  return createBox("filling", meter, filledCount.toLocaleString("en"), ...notes);
}

function createRoleControl(
  column: Column,
  columns: Column[],
  kind: JobKind,
  editor: SettingsEditor,
): Node | string {
  const { header, role } = column;
  const { settings } = editor;
  if (kind === "study" && settings.target?.includes(header))
    return createElement("span", { className: "state done" }, "To estimate");
  if (role === "time") return "Time";
  const detectedStations = columns
    .filter((candidate) => candidate.role === "station")
    .map((candidate) => candidate.header);
  const getStations = () => settings.station ?? detectedStations;
  const defaultRole = role === "station" ? "Not used" : (roleLabels[role] ?? "Not used");
  // A water quality index uses the parameters in its definition, so `ignore` does not apply.
  const canIgnore = kind !== "index";
  const roleOptions = [...new Set([defaultRole, "Station", ...(canIgnore ? ["Not used"] : [])])];
  const isIgnored = canIgnore && settings.ignore?.includes(header) === true;
  const selectedRole = getStations().includes(header)
    ? "Station"
    : isIgnored
      ? "Not used"
      : defaultRole;
  const select = createSelect(
    `part of ${header}`,
    roleOptions.map((label) => [label, label]),
    selectedRole,
  );
  select.ariaLabel = `Use of ${header}`;
  select.onchange = () => {
    const toggleHeader = (headers: string[], isIncluded: boolean) => [
      ...headers.filter((item) => item !== header),
      ...(isIncluded ? [header] : []),
    ];
    const selectedStations = toggleHeader(getStations(), select.value === "Station");
    // An empty `station` option restores automatic detection, so the last one cannot be removed.
    if (selectedStations.length === 0 && role === "station") return void (select.value = "Station");
    setOption(
      editor,
      "station",
      selectedStations.join() === detectedStations.join() ? [] : selectedStations,
    );
    if (canIgnore)
      setOption(
        editor,
        "ignore",
        toggleHeader(settings.ignore ?? [], defaultRole === "Input" && select.value === "Not used"),
      );
  };
  return select;
}

export function createColumnTable(
  inspection: Inspection,
  kind: JobKind,
  editor: SettingsEditor,
): Node[] {
  const rows = inspection.columns.map((column) => [
    createBox("name", column.name, createElement("small", {}, column.unit)),
    columnTypeLabels[column.kind],
    createCompletenessMeter(column, inspection.rows),
    column.minimum === null || column.maximum === null
      ? ""
      : `${formatCompactNumber(column.minimum)} to ${formatCompactNumber(column.maximum)}`,
    createRoleControl(column, inspection.columns, kind, editor),
  ]);
  const warnings = inspection.columns.flatMap((column) => column.doubts);
  const createNoteSection = (title: string, notes: string[], className: string) =>
    notes.length === 0
      ? []
      : [Object.assign(createCollapsible(title, createList(notes.map(capitalise))), { className })];
  return [
    ...createNoteSection(
      `${formatCount(warnings.length, "thing")} worth a look`,
      warnings,
      "doubts",
    ),
    createTable(["Column", "Read as", "Filled", "Range", "Use"], rows, "columns"),
    ...createNoteSection(
      `${formatCount(inspection.notes.length, "note")} on the reading`,
      inspection.notes,
      "",
    ),
  ];
}
