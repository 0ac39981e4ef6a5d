#include "progress_bar.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "logging/log.hpp"
#include "platform/terminal.hpp"

namespace thalweg::cli {
namespace {

void log_until_stopped(const std::stop_token& stop, const Progress& progress) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(100),
                           [&] { return stop.stop_requested(); })) {
    if (progress.total == 0) continue;  // No steps have been counted yet.
    const std::size_t completed_step_count = progress.done;
    logging::log_progress(
        {completed_step_count, std::max<std::size_t>({progress.total, completed_step_count})});
  }
  logging::clear_progress();
}

}  // namespace

ProgressBar::ProgressBar(const Progress& progress) {
  if (logging::is_json_log() || platform::is_terminal(stderr))
    log_thread_ = std::jthread(log_until_stopped, std::cref(progress));
}

}  // namespace thalweg::cli
