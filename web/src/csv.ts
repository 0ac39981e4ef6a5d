// CSV export of a figure's data.
import type { LayerSpec, DataTable } from "./figures/style";

/** Returns the table attached to `spec` by `attachTable`, or an empty table for a placeholder. */
export function getExportTable(spec: LayerSpec): DataTable {
  return (spec.usermeta?.table as (() => DataTable) | undefined)?.() ?? [];
}

function formatCsvCell(value: DataTable[number][string]): string {
  if (typeof value !== "string") return String(value ?? "");
  // Prefix an apostrophe to text that a spreadsheet would evaluate as a formula.
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function formatCsv(table: DataTable): string {
  const columns = [...new Set(table.flatMap((row) => Object.keys(row)))];
  const lines = [columns, ...table.map((row) => columns.map((column) => row[column]))];
  return lines.map((line) => `${line.map(formatCsvCell).join(",")}\n`).join("");
}
