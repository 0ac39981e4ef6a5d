// Infers whether the separator in "1,234" is a decimal or a thousands separator from unambiguous
// numbers: first those in the same column, then those in the rest of the sheet.
#pragma once

#include <cstddef>
#include <string_view>

#include "io/parse/numeral.hpp"
#include "io/string_column.hpp"

namespace thalweg::io {

// The number of cells that use each separator unambiguously.
struct SeparatorCounts {
  std::size_t decimal_points = 0, decimal_commas = 0, grouping_points = 0, grouping_commas = 0;

  void add(std::string_view cell);
};

// Returns the format that `decimal`, the value of --decimal, names, or nullopt for "auto".
std::optional<NumberFormat> find_declared_number_format(std::string_view decimal);

// Returns the default format for columns that have no evidence of their own.
NumberFormat detect_sheet_number_format(const SeparatorCounts& counts, bool is_workbook);

NumberFormat detect_column_number_format(const StringColumn& cells, NumberFormat sheet_format);

}  // namespace thalweg::io
