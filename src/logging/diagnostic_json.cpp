#include "logging/diagnostic_json.hpp"

#include <nlohmann/json.hpp>

namespace thalweg::logging {
namespace {

// Returns a format string with no fields, which formats as `text`.
std::string escape_braces(const std::string& text) {
  std::string escaped;
  for (const char character : text)
    escaped.append(character == '{' || character == '}' ? 2 : 1, character);
  return escaped;
}

}  // namespace

nlohmann::json diagnostic_to_json(const Diagnostic& diagnostic) {
  return {{"code", diagnostic.code},
          {"arguments", diagnostic.arguments},
          {"message", format_message(diagnostic)}};
}

Diagnostic diagnostic_from_json(const nlohmann::json& json) {
  Diagnostic diagnostic{json.at("code").get<std::string>(),
                        escape_braces(json.at("message").get<std::string>())};
  json.at("arguments").get_to(diagnostic.arguments);
  return diagnostic;
}

}  // namespace thalweg::logging
