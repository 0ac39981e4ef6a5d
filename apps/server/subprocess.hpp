// Parsing an upload or fitting a model runs as a subcommand of this executable, in a subprocess.
// Its results match the command line's, it can be killed at once, and a crash does not affect the
// server.
#pragma once

#include <optional>
#include <string>

#include "base/progress.hpp"
#include "http.hpp"
#include "settings.hpp"

namespace thalweg::server {

struct ProcessResult {
  int exit_code = 0;  // As in a shell: 128 plus the signal number if a signal ended the process.
  std::string output;
  std::vector<Diagnostic> messages;
  std::optional<Diagnostic> error;  // Set if `exit_code` is not 0.
};

class SubprocessRunner {
 public:
  // Throws InputError if `settings.max_time` is not a valid duration.
  explicit SubprocessRunner(const Settings& settings);

  // Runs `thalweg ARGUMENTS...` at a low priority and updates `progress`. Kills the process and
  // throws Cancelled if `progress` is cancelled, or HttpError if it exceeds the time or memory
  // limit.
  ProcessResult run_job(StringList arguments, Progress& progress) const;
  // Runs a short command and returns its standard output. If it fails, throws HttpError with its
  // error.
  std::string capture_output(StringList arguments) const;

 private:
  double job_timeout_seconds_;
  std::size_t max_memory_bytes_;
};

}  // namespace thalweg::server
