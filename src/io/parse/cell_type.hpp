#pragma once

#include <string_view>

#include "io/string_column.hpp"

namespace thalweg::io {

// The lexical type of a single cell, used for layout detection and column type inference.
enum class CellType { missing, number, date, time_of_day, word };

CellType classify_cell(std::string_view cell);

// Returns the most frequent type in a sample of `cells`, or `missing` if all are missing.
CellType get_dominant_cell_type(const StringColumn& cells);

inline bool is_value_type(CellType cell_type) {
  return cell_type != CellType::missing && cell_type != CellType::word;
}

}  // namespace thalweg::io
