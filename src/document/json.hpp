#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

namespace thalweg::document {

using Json = nlohmann::json;

// Returns an array of `convert(item)` for each item. `convert` may be a pointer to a member.
Json map_to_json_array(const auto& items, const auto& convert) {
  Json::array_t array;
  array.reserve(items.size());
  for (const auto& item : items) array.emplace_back(std::invoke(convert, item));
  return array;
}

// Returns compact JSON text. NaN becomes null, and invalid UTF-8 (possible in a file name) becomes
// U+FFFD.
inline std::string dump_json(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace thalweg::document
