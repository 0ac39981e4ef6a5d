#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "table/column.hpp"

namespace thalweg::water {

// The closed interval of values that a permit or standard allows.
struct Range {
  double lower = -HUGE_VAL, upper = HUGE_VAL;

  // Parses `text`, which is in the unit of `column` unless it states one. "30", "..30" and "<30"
  // are upper limits; "5.." and ">5" are lower limits; "6.5..8.5", "6.5-8.5" and "6.5 to 8.5" give
  // both.
  static Range parse(std::string_view text, const table::Column& column);

  bool contains(double value) const { return lower <= value && value <= upper; }
  // Returns text such as "at most 30", "at least 5" or "6.5 to 8.5".
  std::string to_string() const;

  bool operator==(const Range&) const = default;
};

}  // namespace thalweg::water
