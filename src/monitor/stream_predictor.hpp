#pragma once

#include <functional>

#include "base/names/label.hpp"
#include "monitor/row_history.hpp"
#include "monitor/station_monitor.hpp"

namespace thalweg::monitor {

// Predicts samples as they arrive, and monitors the sensors and lab results. A row's output does
// not depend on batching, provided that each station's rows arrive in time order.
class StreamPredictor {
 public:
  static constexpr std::size_t max_station_count = 10'000, max_stored_predictions = 100'000;

  using PredictionCallback = std::function<void(
      RowIndex, const std::string& target, const inference::Prediction&, const MonitorStatus&)>;

  // Stores references to `models` and `schema`.
  StreamPredictor(std::span<const pipeline::Model> models, const InputSchema& schema,
                  MonitorConfig config);

  // Predicts `rows` and passes each prediction to `write`. If it throws InputError, no row was
  // consumed.
  void process_samples(const ParsedRows& rows, const PredictionCallback& write);
  // Records lab results. If they have no station column and only one station is registered, they
  // are assigned to it.
  void record_results(const ParsedRows& rows);
  void register_stations(const ParsedRows& rows);
  void log_summary();

 private:
  struct Batch;

  Batch make_batch(const ParsedRows& rows);
  StationMonitor& get_station(const std::string& name);
  void monitor_prediction(const Batch& batch, RowIndex row, const inference::ModelInputs& inputs,
                          std::size_t position, inference::Prediction& prediction);
  const pipeline::Model* find_model(const Batch& batch, RowIndex row,
                                    const features::FeatureEncoder& target) const;
  Measurement get_lab_result(const Batch& batch, RowIndex row, const pipeline::Model& model);
  void record_results(const Batch& batch, RowIndex row);

  std::span<const pipeline::Model> models_;
  const InputSchema& schema_;
  MonitorConfig config_;
  RowHistory history_;
  LabelIndex group_index_;  // Indexes the models' group names.
  std::vector<const features::FeatureEncoder*> sensors_;
  // A value in any of these marks a sensor row. A late lab result has none, though it may repeat
  // categorical inputs such as the river.
  std::vector<features::FeatureEncoder> sensor_indicator_columns_;
  std::map<std::string, StationMonitor> stations_;  // By normalized name.
  bool has_logged_class_warning_ = false;
};

}  // namespace thalweg::monitor
