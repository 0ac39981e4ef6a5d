#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "base/diagnostic.hpp"

namespace thalweg {

// An error in the user's input. The message states its location and how to correct it.
class InputError : public std::runtime_error {
 public:
  explicit InputError(Diagnostic diagnostic)
      : std::runtime_error(format_message(diagnostic)), diagnostic_(std::move(diagnostic)) {}
  // For an error that no program needs to distinguish. Its code is "invalid_input".
  explicit InputError(const std::string& message)
      : InputError(make_diagnostic({"invalid_input", "{message}"}, {{"message", message}})) {}

  const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

[[noreturn]] inline void throw_input_error(
    const DiagnosticKind& kind, std::initializer_list<DiagnosticArgument> arguments = {}) {
  throw InputError(make_diagnostic(kind, arguments));
}

template <class... Args>
[[noreturn]] void throw_input_error(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace thalweg
