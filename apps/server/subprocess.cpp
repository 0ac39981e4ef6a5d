#include "subprocess.hpp"

#include <chrono>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/temporal/duration.hpp"
#include "logging/log.hpp"
#include "platform/process.hpp"
#include "platform/resource_limits.hpp"

namespace thalweg::server {
namespace {

// High enough to yield to requests. At the lowest priority, any other busy process would starve a
// job.
constexpr int job_niceness = 7;
constexpr double request_timeout_seconds = 300;

constexpr DiagnosticKind time_limit_exceeded{"time_limit_exceeded",
                                             "This took over {limit}, and was stopped. {advice}"};
constexpr DiagnosticKind memory_limit_exceeded{
    "memory_limit_exceeded",
    "This needed over {megabytes} MB of memory, and was stopped. Give it less data, or start the "
    "server with a higher --max-memory."};
constexpr DiagnosticKind killed_by_signal{
    "killed_by_signal",
    "The work was stopped by the system ({signal}). It may have run out of memory."};

constexpr DiagnosticKind process_failed{"process_failed",
                                        "The subprocess exited with status {exit_code}. {output}"};

struct ProcessLimits {
  double timeout_seconds;
  // Limits the resident size. An address space limit would stop the renderer, which reserves far
  // more than it uses.
  std::size_t max_memory_bytes;
  int niceness;
  std::string_view timeout_advice;
};

void enforce_limits(const ProcessLimits& limits, const platform::Subprocess& child,
                    std::chrono::duration<double> elapsed) {
  if (elapsed.count() > limits.timeout_seconds) {
    throw HttpError(503,
                    make_diagnostic(time_limit_exceeded,
                                    {{"limit", features::format_duration(limits.timeout_seconds)},
                                     {"advice", limits.timeout_advice}}));
  }
  if (child.get_resident_bytes() > limits.max_memory_bytes) {
    throw HttpError(413, make_diagnostic(memory_limit_exceeded,
                                         {{"megabytes", limits.max_memory_bytes >> 20}}));
  }
}

// Parses a subprocess's JSON log as its bytes arrive. Memory use is bounded: a long line is
// truncated, and messages after the first `max_message_bytes` are dropped.
class LogReader {
 public:
  LogReader(Progress& progress, ProcessResult& result) : progress_(progress), result_(result) {}

  void read(std::string_view bytes) {
    for (const char byte : bytes) {
      if (byte == '\n') {
        end_line();
      } else if (line_.size() < max_message_bytes) {
        line_ += byte;
      }
    }
  }

  void end_line() {
    if (line_.empty()) return;
    std::visit([this](const auto& event) { handle_event(event); }, logging::parse_event(line_));
    line_.clear();
  }

 private:
  static constexpr std::size_t max_message_bytes = 1 << 18;

  void handle_event(const logging::ProgressEvent& event) {
    progress_.total = event.step_count;
    progress_.done = event.completed_step_count;
  }
  void handle_event(const logging::MessageEvent& event) {
    if (message_bytes_ < max_message_bytes) result_.messages.push_back(event.diagnostic);
    message_bytes_ += line_.size();
  }
  void handle_event(const logging::ErrorEvent& event) { result_.error = event.diagnostic; }

  Progress& progress_;
  ProcessResult& result_;
  std::string line_;
  std::size_t message_bytes_ = 0;
};

ProcessResult run_subprocess(StringList arguments, Progress& progress,
                             const ProcessLimits& limits) {
  constexpr std::chrono::milliseconds poll_timeout(25);
  arguments.insert(arguments.begin(), "thalweg");
  platform::Subprocess child({.executable = platform::current_executable,
                              .arguments = std::move(arguments),
                              .environment = {fmt::format("{}=json", logging::log_format_variable)},
                              .niceness = limits.niceness});
  const auto start_time = std::chrono::steady_clock::now();
  ProcessResult result;
  LogReader log_reader(progress, result);
  while (const std::optional<std::string> bytes = child.read_stderr(poll_timeout)) {
    log_reader.read(*bytes);
    progress.throw_if_cancelled();
    enforce_limits(limits, child, std::chrono::steady_clock::now() - start_time);
  }
  log_reader.end_line();
  const platform::ExitStatus status = child.wait_for_exit();
  result.exit_code = status.code;
  result.output = child.read_stdout();
  if (!status.signal_description.empty()) {
    result.error = make_diagnostic(killed_by_signal, {{"signal", status.signal_description}});
  } else if (status.code != 0 && !result.error) {
    // A program that failed before it could log, as when a shared library is missing.
    result.error = make_diagnostic(
        process_failed, {{"exit_code", status.code},
                         {"output", join(map_to_vector(result.messages, format_message), " ")}});
    result.messages.clear();
  }
  return result;
}

}  // namespace

SubprocessRunner::SubprocessRunner(const Settings& settings)
    : job_timeout_seconds_(features::parse_duration(settings.max_time, "--max-time")),
      max_memory_bytes_(settings.max_memory > 0
                            ? static_cast<std::size_t>(settings.max_memory) << 20
                            : platform::get_physical_memory_bytes() / 4 * 3) {}

ProcessResult SubprocessRunner::run_job(StringList arguments, Progress& progress) const {
  return run_subprocess(std::move(arguments), progress,
                        {job_timeout_seconds_, max_memory_bytes_, job_niceness,
                         "Reduce the request, or start the server with a longer --max-time."});
}

std::string SubprocessRunner::capture_output(StringList arguments) const {
  Progress unused_progress;
  ProcessResult result = run_subprocess(
      std::move(arguments), unused_progress,
      {request_timeout_seconds, max_memory_bytes_, 0, "Use the command line for it."});
  if (result.error) throw HttpError(result.exit_code == 2 ? 400 : 500, *result.error);
  return std::move(result.output);
}

}  // namespace thalweg::server
