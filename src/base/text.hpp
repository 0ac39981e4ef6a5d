#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace thalweg {

std::string_view trim(std::string_view text);

// Splits `text` at `separator` and trims each part. Returns an empty vector for empty `text`.
std::vector<std::string> split(std::string_view text, char separator);

std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

// Parses all of `text` as a finite number in C notation. Returns nullopt on failure.
std::optional<double> parse_number(std::string_view text);

// Returns `count` followed by `noun`, pluralized if needed: "1 row", "2 rows".
std::string format_count(std::size_t count, std::string_view noun);

}  // namespace thalweg
