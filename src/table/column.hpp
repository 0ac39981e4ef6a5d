// ColumnType is the data type of a column's cells. ColumnRole is the column's meaning in a study;
// only measurements and coordinates are features by default.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/measurement.hpp"
#include "base/row_index.hpp"

namespace thalweg::table {

enum class ColumnType { number, category, time, text };
enum class ColumnRole { measurement, coordinate, time, station, identifier, code, free_text };

struct CensoredCell {
  RowIndex row;
  Measurement interval;
};

struct UnreadableCell {
  RowIndex row;
  std::string text;
};

// Statistics of a numeric column as read, before unit conversion and range checks.
struct RawColumnStats {
  std::size_t detected_count = 0, censored_count = 0;
  double sum = 0;  // Sum of the detected values.

  double mean() const {
    return detected_count == 0 ? missing_value : sum / static_cast<double>(detected_count);
  }
};

struct Column {
  std::string header;  // The original header: "TP (mg/L)".
  std::string name;    // Without the unit: "TP".
  std::string unit;
  std::vector<std::string> aliases;  // Alternative names, such as an agency's code.
  ColumnType type = ColumnType::number;
  ColumnRole role = ColumnRole::measurement;

  // One value per row: a detected number, a time, or an index into `labels` for a category or text
  // column. NaN where the cell is missing, censored or unreadable.
  std::vector<double> values;
  std::vector<std::string> labels;
  std::vector<CensoredCell> censored;      // Sorted by row.
  std::vector<UnreadableCell> unreadable;  // Sorted by row. See Table::require_readable.
  std::vector<Diagnostic> notes;           // Messages to report if the column is used.
  RawColumnStats raw_stats;
  // Set only for a derived column. No column in `sources` is itself derived.
  std::string formula;
  std::vector<Column> sources;

  Measurement get_measurement(RowIndex row) const;
  // Returns the cell in canonical form: "7.2", "<0.05", "ND", "2020-03-01", a label, or "" if it is
  // missing. An unreadable cell is returned as its original text.
  std::string format_cell(RowIndex row) const;

  void push_back(Measurement cell);
  // Returns the statistics of the current values, which may differ from `raw_stats`.
  RawColumnStats compute_stats() const;
  // Removes all rows except `rows`, which must be in ascending order.
  void keep_rows(std::span<const RowIndex> rows);
};

}  // namespace thalweg::table
