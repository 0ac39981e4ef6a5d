#pragma once

#include <optional>
#include <string_view>

#include "io/cell_grid.hpp"

namespace thalweg::features {

enum class LimitSide { unspecified, lower, upper };

// Returns whether a header or cell, such as "Minimum" or "<=", denotes a lower or an upper limit.
LimitSide parse_limit_side(std::string_view text);

// The header row of a limits table, and its columns. Every pointer except `parameter` may be null.
struct LimitHeader {
  // Returns nullopt if `grid` has no such row. Throws InputError if two columns have the same role.
  static std::optional<LimitHeader> find(const io::CellGrid& grid, bool is_data_file);

  std::size_t row;
  const io::StringColumn *parameter, *lower, *upper, *limit, *side, *unit;
};

}  // namespace thalweg::features
