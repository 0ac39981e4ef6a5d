#pragma once

#include <string_view>
#include <vector>

#include "table/table.hpp"

namespace thalweg::dataset {

// Evaluates a condition for each row: "river=A,B", "river!=C", "TP<0.5", "date>=2001". A year,
// month or day denotes that whole period. An empty cell matches only "!=", and a non-detect matches
// only if its whole interval does.
struct RowFilter {
  RowFilter(const table::Table& table, std::string_view text);

  const table::Column* column;
  std::vector<bool> matches;
};

}  // namespace thalweg::dataset
