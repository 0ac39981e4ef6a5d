// A series is the results of a long table that become one column. They have the same parameter, in
// units and bases that convert to one another.
#pragma once

#include <string>
#include <vector>

#include "io/long_format/results.hpp"
#include "water/conversion.hpp"

namespace thalweg::io {

struct Series {
  struct Batch {  // The results in one unit.
    std::string unit;
    bool is_limit_unit = false;  // The results are censored, and `unit` is that of their limits.
    water::UnitConversion conversion;  // To the first batch's unit, which is the most frequent.
    bool drops_limits = false;         // The limits do not convert, so these non-detects have none.
    std::vector<RowIndex> rows;
  };
  std::string name, code;
  std::vector<Batch> batches;
};

// Returns the series in order of first appearance in `sheet`.
std::vector<Series> find_series(const TextTable& sheet, const LongLayout& layout,
                                const QualifiedResults& results);

}  // namespace thalweg::io
