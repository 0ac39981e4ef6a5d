// Parses the cells of a numeric column. Files, live feeds and the HTTP API all use this parser.
#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/parse/numeral.hpp"
#include "io/parse/result.hpp"

namespace thalweg::io {

// Returns whether `missing_texts`, the values of --missing, lists `cell`.
bool is_declared_missing(std::string_view cell, std::span<const std::string> missing_texts);

// A cell's result does not depend on any other cell.
class CellParser {
 public:
  // `missing_texts` are the values of --missing, and must outlive the parser.
  CellParser(NumberFormat number_format, std::span<const std::string> missing_texts);

  // Returns nullopt if `cell` is unreadable. The measurement is missing if `cell` is empty, a
  // missing token, a sentinel such as -999, or equal to one of `missing_texts` as text or number.
  std::optional<ParsedResult> parse(std::string_view cell) const;

  // The fast path of `parse`, which handles nearly all cells. Returns the value of a number in C
  // notation, NaN for an empty cell, or nullopt if `cell` needs `parse`.
  std::optional<double> parse_plain_number(std::string_view cell) const {
    if (cell.empty()) return missing_value;
    double value = missing_value;
    // std::from_chars gives the same result, but cannot be inlined.
    const bool is_plain =
        number_format_.point == SeparatorRole::decimal &&
        fast_float::from_chars(cell.begin(), cell.end(), value).ptr == cell.end() &&
        std::isfinite(value);
    return is_plain && !is_missing_number(value) ? std::optional(value) : std::nullopt;
  }

 private:
  bool is_missing_number(double value) const {
    return (value < 0 && is_sentinel(value)) || std::ranges::contains(missing_numbers_, value);
  }

  NumberFormat number_format_;
  std::span<const std::string> missing_texts_;
  std::vector<double> missing_numbers_;
};

}  // namespace thalweg::io
