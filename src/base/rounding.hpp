#pragma once

#include <fmt/core.h>

#include "base/text.hpp"

namespace thalweg {

// Returns `value` rounded to `digit_count` significant digits: 1170 for 1168.4 and 3.
inline double round_significant(double value, int digit_count) {
  return parse_number(fmt::format("{:.{}g}", value, digit_count)).value_or(value);
}

}  // namespace thalweg
