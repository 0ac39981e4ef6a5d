// Writes a command's events to standard error, as text or as JSON lines.
#pragma once

#include "logging/event.hpp"

namespace thalweg::logging {

// The log is in JSON lines if this environment variable is "json".
inline constexpr const char* log_format_variable = "THALWEG_LOG_FORMAT";

bool is_json_log();

// As text, this redraws a progress bar on the current line, so it suits only a terminal.
// `progress.step_count` must be positive.
void log_progress(const ProgressEvent& progress);
// Erases the progress bar. Does nothing in a JSON log.
void clear_progress();
void log_message(const Diagnostic& diagnostic);
void log_error(const Diagnostic& diagnostic);

}  // namespace thalweg::logging
