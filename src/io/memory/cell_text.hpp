// Formats typed values as cells that the column parsers read back exactly, in any locale.
#pragma once

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

namespace thalweg::io {

// The storage of a formatted cell, which is valid until the buffer is used again.
using CellBuffer = std::array<char, 64>;

// A float column is written as integers if all its values pass this test. One missing value makes
// pandas store integer codes as floats, which would turn station "7" into station "7.0".
inline bool is_integer_or_nan(double value) {
  return std::isnan(value) || (std::abs(value) < 0x1p53 && value == std::trunc(value));
}

std::string_view format_integer_cell(std::integral auto value, CellBuffer& buffer) {
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr};
}

// These return the shortest text that round-trips, or an empty cell for NaN. An integer gets ".0"
// unless `is_integer_column`.
std::string_view format_float_cell(double value, bool is_integer_column, CellBuffer& buffer);
std::string_view format_float_cell(float value, bool is_integer_column, CellBuffer& buffer);

// Returns "2021-04-03".
std::string_view format_date_cell(std::chrono::local_days date, CellBuffer& buffer);
// Returns "09:30:00".
std::string_view format_time_of_day_cell(std::chrono::seconds time, CellBuffer& buffer);
// Returns "2021-04-03 09:30:00", followed by any `utc_offset` as "+02:00".
std::string_view format_timestamp_cell(std::chrono::local_seconds time,
                                       std::optional<std::chrono::seconds> utc_offset,
                                       CellBuffer& buffer);

}  // namespace thalweg::io
