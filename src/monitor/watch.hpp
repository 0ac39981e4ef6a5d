// Applies models to a live feed, and writes each row's prediction as soon as the row arrives.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/names/option.hpp"
#include "io/options.hpp"
#include "pipeline/model.hpp"

namespace thalweg::monitor {

struct WatchOptions {
  std::string feed = "-";
  std::string lab, lab_window = "1h", format = "auto";
  bool new_only = false;
  int stuck_after = 12, drift_after = 30;
  io::ReadOptions read;
};

std::vector<Option> get_options(WatchOptions& options);

struct WatchCallbacks {
  std::function<void(const std::string& lines)> write;
  std::function<void(const Diagnostic& message)> log_message;
  std::function<bool()> should_continue;
};

// Returns when the feed ends or `callbacks.should_continue` returns false.
void watch(std::span<const pipeline::Model> models, const WatchOptions& options,
           const WatchCallbacks& callbacks);

}  // namespace thalweg::monitor
