#pragma once

#include <span>
#include <string>

#include "base/diagnostic.hpp"

namespace thalweg::inference {

// A reason to distrust a prediction. It is the compact form of a Diagnostic, which would cost
// several allocations in each of millions of rows.
struct Flag {
  // `flag_kind` must have static storage duration. Its template may have the field {input}.
  Flag(const DiagnosticKind& flag_kind, std::string input_name = {},
       bool is_input_important = false)
      : kind(&flag_kind), input(std::move(input_name)), is_important(is_input_important) {}

  // The arguments are "input", if there is one, and "important", if `is_important` is set.
  Diagnostic to_diagnostic() const;
  std::string format() const;

  const DiagnosticKind* kind;
  std::string input;  // The name of the input that is flagged, or empty.
  bool is_important;  // The input has no usable value, and the model depends heavily on it.
};

// Returns the text of `flags`, separated by semicolons.
std::string format_flags(std::span<const Flag> flags);

}  // namespace thalweg::inference
