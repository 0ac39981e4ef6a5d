#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "table/column.hpp"

namespace thalweg::table {

// Returns the labels of `row` in `columns`, joined by " / "; or "" if it has none. A null column
// counts as an empty cell.
std::string format_group_name(std::span<const Column* const> columns, RowIndex row);

// Groups rows by their combined values in `columns`. Labels with the same normal form belong to one
// group, which is named by its most frequent variant.
struct RowGroups {
  RowGroups() = default;
  RowGroups(std::size_t row_count, std::span<const Column* const> columns);

  const std::string& get_name(RowIndex row) const { return names[group_indices[row]]; }
  // Returns one vector per group, with the elements of `rows` that belong to that group.
  std::vector<std::vector<RowIndex>> partition_rows(std::span<const RowIndex> rows) const;

  std::vector<std::string> names;  // Sorted. A row with no values is in the group "".
  std::vector<std::uint32_t> group_indices;
};

}  // namespace thalweg::table
