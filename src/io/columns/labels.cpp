#include <unordered_map>

#include "io/columns/column_parser.hpp"
#include "io/parse/result.hpp"
#include "io/parse/stored_number.hpp"

namespace thalweg::io {

void ColumnParser::parse_labels(const StringColumn& cells, table::Column& column,
                                ParseDiagnostics& diagnostics) const {
  column.type = table::ColumnType::category;
  column.values.assign(file_rows.size(), missing_value);
  std::unordered_map<std::string_view, double> label_indices;
  for (RowIndex row = 0; row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    if (cell.empty()) continue;
    const auto [entry, is_new] = label_indices.try_emplace(cell, missing_value);
    if (is_new && !is_null_token(cell) && !is_declared_missing(cell)) {
      entry->second = static_cast<double>(column.labels.size());
      column.labels.emplace_back(unmark_stored_number(cell));
    }
    if (std::isnan(entry->second)) diagnostics.missing.add(cell);
    column.values[row] = entry->second;
  }
}

}  // namespace thalweg::io
