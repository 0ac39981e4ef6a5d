#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/limits.hpp"

namespace thalweg::io {

// A JSON value whose members keep the file's order, and whose scalars are a grid's cells.
struct JsonNode {
  enum class Type { scalar, object, array };

  Type type = Type::scalar;
  std::string key;   // If it is a member of an object.
  std::string text;  // Of a scalar. Empty for null.
  std::vector<JsonNode> children;
};

// Parses a JSON document, or JSON Lines into an array. Throws InputError for invalid syntax, or
// nesting deeper than `max_json_depth`.
JsonNode parse_json_tree(const std::string& source, std::string_view text,
                         DecompressionBudget& budget);

}  // namespace thalweg::io
