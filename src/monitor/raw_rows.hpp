#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace thalweg::monitor {

using Strings = std::vector<std::string>;

// Unparsed rows, each with one cell per header.
struct RawRows {
  std::vector<Strings> cells;
  std::vector<std::uint32_t> line_numbers;  // For error messages.
};

struct NamedCells {
  Strings headers, cells;
};

// Returns the members of `object`, sorted by key. A null or nested value gives an empty cell.
NamedCells extract_cells(const nlohmann::json& object);
// Returns the cells of `line`, or nullopt if it is not a JSON object.
std::optional<NamedCells> parse_json_line(std::string_view line);

}  // namespace thalweg::monitor
