#include "logging/log.hpp"

#include <cstdio>
#include <cstdlib>

namespace thalweg::logging {
namespace {

void log_event(const Event& event, const std::string& text) {
  const std::string bytes = is_json_log() ? serialize_event(event) + '\n' : text;
  // A failure to write is ignored, since there is no other stream on which to report it.
  std::fwrite(bytes.data(), 1, bytes.size(), stderr);
}

}  // namespace

bool is_json_log() {
  const char* format = std::getenv(log_format_variable);
  return format != nullptr && std::string_view(format) == "json";
}

void log_progress(const ProgressEvent& progress) {
  constexpr std::size_t bar_width = 30;
  const std::string bar(bar_width * progress.completed_step_count / progress.step_count, '#');
  log_event(progress, fmt::format("\r[{:<{}}] {} of {} steps", bar, bar_width,
                                  progress.completed_step_count, progress.step_count));
}

void clear_progress() {
  if (!is_json_log()) std::fputs("\r\033[K", stderr);
}

void log_message(const Diagnostic& diagnostic) {
  log_event(MessageEvent{diagnostic}, format_message(diagnostic) + '\n');
}

void log_error(const Diagnostic& diagnostic) {
  log_event(ErrorEvent{diagnostic}, "thalweg: " + format_message(diagnostic) + '\n');
}

}  // namespace thalweg::logging
