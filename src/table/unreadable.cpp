#include "table/unreadable.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/names/name_matching.hpp"

namespace thalweg::table {
namespace {

// Over-range results are the most polluted samples, so treating them as missing would bias the data
// low.
bool is_over_range(const UnreadableCell& cell) {
  constexpr std::string_view prefixes[]{"tntc",     "too numerous", "confluent", "overgrown",
                                        "incontab", "over range",   "overrange", "present",
                                        "positive", "detected",     ">"};
  const std::string text = normalize_name(cell.text.substr(0, 20));
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return text.starts_with(prefix); });
}

}  // namespace

Diagnostic describe_unreadable_cell(const std::string& location, const std::string& text,
                                    ColumnType type) {
  constexpr DiagnosticKind unreadable_cell{
      "unreadable_cell",
      "{location}: \"{cell}\" is not a {type}. Correct it, or pass --missing \"{cell}\"."};
  return make_diagnostic(unreadable_cell, {{"location", location},
                                           {"cell", fmt::format("{:.70}", text)},
                                           {"type", type == ColumnType::time ? "time" : "number"}});
}

Diagnostic describe_unreadable_column(const Table& table, const Column& column) {
  const auto over_range_cell = std::ranges::find_if(column.unreadable, is_over_range);
  if (column.type == ColumnType::number && over_range_cell != column.unreadable.end()) {
    constexpr DiagnosticKind unstated_limit{
        "unstated_limit",
        "{location}: \"{cell:.70}\" is above a limit that it does not state. Write it with the "
        "method's limit, as in >200. To take it as missing would leave out the worst samples."};
    return make_diagnostic(unstated_limit,
                           {{"location", table.format_location(over_range_cell->row, column)},
                            {"cell", over_range_cell->text}});
  }
  const UnreadableCell& cell = column.unreadable.front();
  Diagnostic diagnostic =
      describe_unreadable_cell(table.format_location(cell.row, column), cell.text, column.type);
  if (column.unreadable.size() > 1) {
    diagnostic.message_template +=
        " The column has {cell_count} such cells: --skip-unreadable takes them all as missing.";
    diagnostic.arguments["cell_count"] = std::to_string(column.unreadable.size());
  }
  return diagnostic;
}

}  // namespace thalweg::table
