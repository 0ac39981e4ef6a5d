// What a command reports while it runs, and the JSON line in which another process receives it.
#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>
#include <variant>

#include "base/diagnostic.hpp"

namespace thalweg::logging {

// For a message that no program needs to distinguish.
inline constexpr DiagnosticKind plain_note{"note", "{message}"};
// The message that gives the path of a report. The server omits it, since it serves the report.
inline constexpr DiagnosticKind report_written{"report_written", "Report: {path}"};

struct ProgressEvent {
  std::size_t completed_step_count, step_count;
};
struct MessageEvent {
  Diagnostic diagnostic;
};
// The error that ends a command.
struct ErrorEvent {
  Diagnostic diagnostic;
};
using Event = std::variant<ProgressEvent, MessageEvent, ErrorEvent>;

Diagnostic make_note(std::string_view message);
// Returns the diagnostic of an InputError. Any other `error` gets the code "system_error".
Diagnostic get_diagnostic(const std::exception& error);

// Returns a JSON object on one line, with no line terminator.
std::string serialize_event(const Event& event);
// A `line` that is not a serialized event, such as a library's warning, gives a plain note.
Event parse_event(std::string_view line);

}  // namespace thalweg::logging
