// A note, warning, flag or error as data. Programs branch on `code` and read `arguments`; only the
// code that writes output calls `format_message`.
#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <string_view>

namespace thalweg {

// Declared as a constant beside the code that reports it.
struct DiagnosticKind {
  std::string_view code;              // A stable identifier: "unreadable_cell".
  std::string_view message_template;  // A fmt string with named fields: "{column} is empty."
};

struct Diagnostic {
  std::string code, message_template;
  std::map<std::string, std::string> arguments;

  bool is(const DiagnosticKind& kind) const { return code == kind.code; }
  bool operator==(const Diagnostic&) const = default;
};

// Converts a string, or a number in its shortest form, to the text of an argument.
struct DiagnosticArgument {
  template <class Value>
  DiagnosticArgument(std::string_view argument_name, const Value& value)
      : name(argument_name), text(fmt::format("{}", value)) {}

  std::string name, text;
};

Diagnostic make_diagnostic(const DiagnosticKind& kind,
                           std::initializer_list<DiagnosticArgument> arguments = {});

// Returns `message_template` with each field replaced by its argument. Throws fmt::format_error if
// a field has no argument.
std::string format_message(const Diagnostic& diagnostic);

}  // namespace thalweg
