#include "monitor/raw_rows.hpp"

#include <nlohmann/json.hpp>

namespace thalweg::monitor {

using Json = nlohmann::json;

NamedCells extract_cells(const Json& object) {
  NamedCells row;
  for (const auto& [header, value] : object.get_ref<const Json::object_t&>()) {
    row.headers.push_back(header);
    std::string& cell = row.cells.emplace_back();
    if (value.is_string()) cell = value.get_ref<const std::string&>();
    if (value.is_number() || value.is_boolean()) cell = value.dump();
  }
  return row;
}

std::optional<NamedCells> parse_json_line(std::string_view line) {
  const Json parsed = Json::parse(line, nullptr, false);
  return parsed.is_object() ? std::optional(extract_cells(parsed)) : std::nullopt;
}

}  // namespace thalweg::monitor
