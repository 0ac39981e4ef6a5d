// Buttons that correct an error by setting an option, selected by the error's code.
import { createButton, createElement } from "../page/elements";
import type { Diagnostic, OptionDefinition } from "./api";
import { createBox, createErrorBox } from "./components";
import { setOption, type SettingsEditor } from "./fields";

interface Fix {
  optionName: string;
  value: string;
  label: string;
}

interface Remedy {
  fixes: Fix[];
  /** Replaces a message whose command-line advice would only repeat the buttons. */
  message?: string;
}

const createFix = (
  optionName: string,
  value: string,
  label = `Set ${optionName.replaceAll("_", " ")} to ${value}`,
): Fix => ({ optionName, value, label });

const dayFirst = createFix("date_order", "dmy", "The day comes first");
const monthFirst = createFix("date_order", "mdy", "The month comes first");
const yearFirst = createFix("date_order", "ymd", "The year comes first");

function getRemedy({ code, arguments: values }: Diagnostic): Remedy {
  const get = (name: string) => values[name] ?? "";
  const quotedCell = `"${get("cell")}"`;
  switch (code) {
    case "ambiguous_date_order":
      return {
        fixes: [dayFirst, monthFirst],
        message: `${get("location")}: ${quotedCell} may have the day or the month first, and no date in the column tells.`,
      };
    case "ambiguous_year_position":
      return {
        fixes: [yearFirst, dayFirst, monthFirst],
        message: `${get("location")}: ${quotedCell} may have the year first or last.`,
      };
    case "ambiguous_decimal_mark":
      return {
        fixes: [
          createFix("decimal", "point", "Decimals have a point"),
          createFix("decimal", "comma", "Decimals have a comma"),
        ],
        message: `${get("location")}: the mark in ${quotedCell} may be for decimals or for thousands, and the file's other numbers do not tell.`,
      };
    case "unreadable_cell": {
      const message = `${get("location")}: ${quotedCell} is not a ${get("type")}. Correct it.`;
      const markMissing = createFix("missing", get("cell"), `Take “${get("cell")}” as missing`);
      if (values.cell_count === undefined) return { fixes: [markMissing], message };
      return {
        fixes: [
          markMissing,
          createFix("skip_unreadable", "true", "Take all such cells as missing"),
        ],
        message: `${message} The column has ${values.cell_count} such cells.`,
      };
    }
    default:
      return { fixes: getFixes(code, get) };
  }
}

/** Returns the fixes of an error that keeps the server's message. */
function getFixes(code: string, get: (name: string) => string): Fix[] {
  switch (code) {
    case "swapped_day_and_month":
      return [get("date_order") === "dmy" ? dayFirst : monthFirst, yearFirst];
    case "ambiguous_orientation":
      return [createFix("transpose", "true", "Each column is a sample")];
    case "numeric_header":
    case "second_header_row":
      return [createFix("header_row", get("row"))];
    case "overlapping_tables":
      return [createFix("duplicates", "drop")];
    case "unknown_qualifier":
      return ["below", "keep"].map((meaning) =>
        createFix("qualifier", `${get("qualifier")}=${meaning}`),
      );
    case "ambiguous_parameter":
      return [createFix("use", `${get("parameter")}=${get("first_column")}`)];
    case "missing_index_parameters":
    case "missing_limit_parameters":
      return get("can_reweight") === "true" ? [createFix("reweight", "true", "Use reweight")] : [];
    case "station_value_as_column":
      return [createFix("where", `${get("column")}=${get("station")}`)];
    case "period_without_times":
      return [createFix("period", "all")];
    case "budget_without_tuning":
      return [createFix("tune", "true", "Use tune")];
    case "no_folds":
      return [createFix("cv", "0")];
    case "all_learners_skipped":
      return [createFix("skip_slow", "no")];
    default:
      return [];
  }
}

/** Creates an error box, with a button for each fix of `error` whose option is among `options`. */
export function createErrorWithFixes(
  title: string,
  error: Diagnostic,
  options: OptionDefinition[],
  editor: SettingsEditor,
) {
  const remedy = getRemedy(error);
  const buttons = remedy.fixes.flatMap(({ optionName, value, label }) => {
    const option = options.find(({ name }) => name === optionName);
    if (option === undefined) return [];
    const applyFix = () => {
      const existingValues = option.type === "list" ? (editor.settings[optionName] ?? []) : [];
      setOption(editor, optionName, [...existingValues, value]);
    };
    return [createButton(label, applyFix)];
  });
  const message = buttons.length > 0 ? (remedy.message ?? error.message) : error.message;
  return createErrorBox(title, createElement("p", {}, message), createBox("actions", ...buttons));
}
