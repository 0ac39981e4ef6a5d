#include "base/diagnostic.hpp"

#include <fmt/args.h>

namespace thalweg {

Diagnostic make_diagnostic(const DiagnosticKind& kind,
                           std::initializer_list<DiagnosticArgument> arguments) {
  Diagnostic diagnostic{std::string(kind.code), std::string(kind.message_template)};
  for (const auto& [name, text] : arguments) diagnostic.arguments.emplace(name, text);
  return diagnostic;
}

std::string format_message(const Diagnostic& diagnostic) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const auto& [name, text] : diagnostic.arguments)
    arguments.push_back(fmt::arg(name.c_str(), text));
  return fmt::vformat(diagnostic.message_template, arguments);
}

}  // namespace thalweg
