#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/measurement.hpp"
#include "io/parse/numeral.hpp"

namespace thalweg::io {

// A laboratory result parsed from one cell.
struct ParsedResult {
  Measurement measurement;
  std::string unit;  // Set if the cell has a unit: "7.2 mg/L".
};

// Parses "7,2", "<0.05", "≥ 2400", "0.5 U", "ND (0.01)", "BDL" or "2.4*10E4". "n/a" gives a missing
// measurement. Returns nullopt if `cell` is not a result.
std::optional<ParsedResult> parse_result(std::string_view cell, NumberFormat number_format);

// Returns true for tokens such as "ND", "<LOQ" and "정량한계미만".
bool is_non_detect_token(std::string_view text);

// These match the two outcomes of a presence/absence test.
bool is_absent_token(std::string_view cell);
bool is_present_token(std::string_view cell);

// Returns true for tokens that programs write for an empty cell: "NaN", "null", "#N/A".
bool is_null_token(std::string_view cell);

// Returns true for null tokens, and for manual entries that mean no result: "-", "n.a.", "not
// sampled".
bool is_missing_token(std::string_view cell);

// Returns true for sentinel values such as -999, -9999 and -999.9.
bool is_sentinel(double value);

}  // namespace thalweg::io
