#pragma once

#include <map>

#include "monitor/alarms.hpp"
#include "monitor/feed_parser.hpp"
#include "monitor/performance_monitor.hpp"

namespace thalweg::monitor {

using Flags = std::vector<inference::Flag>;

// The settings shared by all station monitors.
struct MonitorConfig {
  int stuck_after, drift_after;
  double result_window, horizon;
  LogCallback log_message;
  std::map<const pipeline::Model*, std::vector<TypicalRange>> typical_ranges;
};

// The alarms and performance monitors of one station. Logs each change of state.
class StationMonitor {
 public:
  // Stores a reference to `config`.
  StationMonitor(std::string name, const MonitorConfig& config)
      : name_(std::move(name)), config_(config) {}

  // Updates the stuck-sensor alarms and returns the flags for `row`. `sensors` must be the same in
  // every call.
  Flags check_sensors(std::span<const features::FeatureEncoder* const> sensors,
                      std::span<const table::Column* const> columns, RowIndex row);
  // Flags a row whose `time` is before that of the station's previous row.
  void check_time_order(double time, Flags& flags);
  void check_drift(const inference::ModelInputs& inputs, std::size_t position, Flags& flags);
  PerformanceMonitor& get_performance_monitor(const pipeline::Model& model);
  // Logs the performance of `model` if the advice for it has changed.
  void log_status_change(const pipeline::Model& model);
  // Logs the final status of each performance monitor.
  void log_summary();

 private:
  struct ModelState {
    PerformanceMonitor monitor;
    std::vector<DriftAlarm> drift_alarms;
    MonitorStatus logged_status;
  };

  ModelState& get_model_state(const pipeline::Model& model);
  void log_message(Diagnostic message) const;

  std::string name_;
  const MonitorConfig& config_;
  double previous_time_ = missing_value;
  bool was_time_reversed_ = false;
  std::vector<StuckAlarm> stuck_alarms_;
  std::map<const pipeline::Model*, ModelState> model_states_;
};

}  // namespace thalweg::monitor
