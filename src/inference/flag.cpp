#include "inference/flag.hpp"

namespace thalweg::inference {
namespace {

constexpr std::string_view important_suffix = " (important)";

}  // namespace

Diagnostic Flag::to_diagnostic() const {
  Diagnostic diagnostic = make_diagnostic(*kind);
  if (kind->message_template.contains("{input}")) diagnostic.arguments["input"] = input;
  if (is_important) {
    diagnostic.arguments["important"] = "true";
    diagnostic.message_template += important_suffix;
  }
  return diagnostic;
}

std::string Flag::format() const {
  std::string text = fmt::format(fmt::runtime(kind->message_template), fmt::arg("input", input));
  if (is_important) text += important_suffix;
  return text;
}

std::string format_flags(std::span<const Flag> flags) {
  std::string text;
  for (const Flag& flag : flags) (text += text.empty() ? "" : "; ") += flag.format();
  return text;
}

}  // namespace thalweg::inference
