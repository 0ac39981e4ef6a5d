#include "monitor/station_monitor.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "table/time.hpp"

namespace thalweg::monitor {
namespace {

constexpr DiagnosticKind stuck_sensor{"stuck_sensor", "{input} is stuck"};
constexpr DiagnosticKind drifted_sensor{"drifted_sensor", "{input} has drifted"};
constexpr DiagnosticKind reversed_time{"reversed_time", "time goes backwards"};

std::string_view get_advice(const MonitorStatus& status) {
  if (status.needs_retraining)
    return "Check the sensors, then retrain the model with the new results.";
  return status.interval_scale > 1 ? "The intervals are widened to match."
                                   : "That is no clear sign of a worse model.";
}

Diagnostic describe_performance(const PerformanceMonitor& monitor) {
  const MonitorStatus& status = monitor.status();
  const pipeline::Model& model = monitor.model();
  const std::string results = format_count(status.result_count, "lab result");
  if (!model.class_names.empty()) {
    return make_diagnostic({"classification_performance",
                            "{target}, after {results}: {percent_correct}% of the latest were "
                            "classed rightly. {advice}"},
                           {{"target", model.target.name},
                            {"results", results},
                            {"percent_correct", fmt::format("{:.0f}", 100 * status.coverage)},
                            {"advice", get_advice(status)}});
  }
  std::string comparison;
  if (!std::isnan(monitor.study_rmse()))
    comparison = fmt::format(", against {:.3g} in the study", monitor.study_rmse());
  if (!std::isnan(status.coverage)) {
    comparison += fmt::format(", and the study's {:.3g}% intervals held {:.0f}%",
                              100 * model.postprocessor.interval.level, 100 * status.coverage);
  }
  return make_diagnostic(
      {"regression_performance",
       "{target}, after {results}: RMSE on the latest is {rmse}{comparison}. {advice}"},
      {{"target", model.target.name},
       {"results", results},
       {"rmse", fmt::format("{:.3g}", status.rmse)},
       {"comparison", comparison},
       {"advice", get_advice(status)}});
}

}  // namespace

void StationMonitor::log_message(Diagnostic message) const {
  if (!name_.empty()) {
    message.message_template.insert(0, "{station}: ");
    message.arguments.emplace("station", name_);
  }
  config_.log_message(message);
}

StationMonitor::ModelState& StationMonitor::get_model_state(const pipeline::Model& model) {
  if (const auto existing = model_states_.find(&model); existing != model_states_.end())
    return existing->second;
  ModelState state{{model, config_.result_window, config_.horizon},
                   std::vector<DriftAlarm>(config_.typical_ranges.at(&model).size())};
  return model_states_.emplace(&model, std::move(state)).first->second;
}

PerformanceMonitor& StationMonitor::get_performance_monitor(const pipeline::Model& model) {
  return get_model_state(model).monitor;
}

Flags StationMonitor::check_sensors(std::span<const features::FeatureEncoder* const> sensors,
                                    std::span<const table::Column* const> columns, RowIndex row) {
  Flags flags;
  stuck_alarms_.resize(sensors.size());
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    const bool was_raised = stuck_alarms_[i].is_raised();
    stuck_alarms_[i].update(columns[i]->get_measurement(row), config_.stuck_after);
    if (!stuck_alarms_[i].is_raised()) continue;
    flags.emplace_back(stuck_sensor, sensors[i]->name);
    if (!was_raised)
      log_message(
          make_diagnostic({"stuck_sensor_alarm", "{input} is stuck at {value}. Check its sensor."},
                          {{"input", sensors[i]->name}, {"value", columns[i]->format_cell(row)}}));
  }
  return flags;
}

// The comparison is with the previous time and not the latest, so that one row from a clock that
// ran ahead does not flag all that follow.
void StationMonitor::check_time_order(double time, Flags& flags) {
  if (std::isnan(time)) return;
  const double previous_time = std::exchange(previous_time_, time);
  const bool is_reversed = time < previous_time;
  if (is_reversed) flags.emplace_back(reversed_time);
  if (!std::exchange(was_time_reversed_, is_reversed) && is_reversed) {
    log_message(make_diagnostic({"reversed_time_alarm",
                                 "The time goes backwards, from {previous_time} to {time}. Check "
                                 "the clock and the order of rows."},
                                {{"previous_time", table::format_time_compact(previous_time)},
                                 {"time", table::format_time_compact(time)}}));
  }
}

void StationMonitor::check_drift(const inference::ModelInputs& inputs, std::size_t position,
                                 Flags& flags) {
  std::vector<DriftAlarm>& alarms = get_model_state(inputs.owner).drift_alarms;
  const std::vector<TypicalRange>& ranges = config_.typical_ranges.at(&inputs.owner);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const std::size_t input = ranges[i].input;
    const bool was_raised = alarms[i].is_raised();
    if (!std::isnan(inputs.values[input][position]))
      alarms[i].update(!ranges[i].contains(inputs.transformed[input][position]),
                       config_.drift_after);
    if (!alarms[i].is_raised()) continue;
    flags.emplace_back(drifted_sensor, inputs.model.features[input].name);
    if (!was_raised)
      log_message(make_diagnostic(
          {"drift_alarm",
           "{input} has drifted from what the model was trained on. Check its calibration."},
          {{"input", inputs.model.features[input].name}}));
  }
}

void StationMonitor::log_status_change(const pipeline::Model& model) {
  ModelState& state = get_model_state(model);
  const MonitorStatus previous_status = std::exchange(state.logged_status, state.monitor.status());
  if (get_advice(previous_status) != get_advice(state.logged_status))
    log_message(describe_performance(state.monitor));
}

void StationMonitor::log_summary() {
  for (auto& [model, state] : model_states_) {
    state.monitor.match_all_pending();
    if (state.monitor.status().result_count > 0) log_message(describe_performance(state.monitor));
    // In a forecast, the first readings of a feed have no earlier prediction, so they are not
    // reported.
    if (const std::size_t count = state.monitor.unmatched_count();
        count > 0 && config_.horizon == 0) {
      log_message(make_diagnostic(
          {"unmatched_lab_results",
           "{target}: no prediction was found for {results}. See --lab-window."},
          {{"target", model->target.name}, {"results", format_count(count, "lab result")}}));
    }
  }
}

}  // namespace thalweg::monitor
