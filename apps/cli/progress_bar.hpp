#pragma once

#include <thread>

#include "base/progress.hpp"

namespace thalweg::cli {

// Logs `progress` ten times a second until destroyed. Does nothing unless standard error is a
// terminal or the log is in JSON lines.
class ProgressBar {
 public:
  explicit ProgressBar(const Progress& progress);

 private:
  std::jthread log_thread_;
};

}  // namespace thalweg::cli
