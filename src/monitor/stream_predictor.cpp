#include "monitor/stream_predictor.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "table/groups.hpp"
#include "water/grades.hpp"

namespace thalweg::monitor {
namespace {

constexpr DiagnosticKind impossible_input{"impossible_input", "impossible {input}"};
constexpr DiagnosticKind unreadable_input{"unreadable_input", "unreadable {input}"};
constexpr DiagnosticKind no_readings{"no_readings", "no readings"};

const table::Column* find_by_header(const table::Table& table, const std::string& header) {
  const auto match = std::ranges::find(table.columns, header, &table::Column::header);
  return match == table.columns.end() ? nullptr : &*match;
}

std::vector<Flags> make_error_flags(const ParsedRows& rows) {
  std::vector<Flags> flags(rows.table.row_count());
  for (const ParseError& error : rows.errors)
    flags[error.row].emplace_back(error.is_out_of_range ? impossible_input : unreadable_input,
                                  error.name);
  return flags;
}

// As in a study, a non-detect whose interval spans a threshold has no class.
Measurement classify_result(Measurement result, const water::GradeScale& classes) {
  const double low = result.is_above_limit() ? std::nextafter(result.low, HUGE_VAL) : result.low;
  const bool is_known = !std::isnan(result.high) &&
                        classes.get_grade_index(low) == classes.get_grade_index(result.high);
  return is_known ? Measurement::exactly(classes.get_grade_index(low)) : Measurement{};
}

}  // namespace

// Rows that arrived together.
struct StreamPredictor::Batch {
  const table::Table& table;
  const table::Column* times;
  std::vector<StationMonitor*> stations;  // One per row.

  double get_time(RowIndex row) const {
    return times != nullptr ? times->values[row] : missing_value;
  }
  bool has_any_value(std::span<const features::FeatureEncoder> columns, RowIndex row) const {
    return std::ranges::any_of(columns, [&](const features::FeatureEncoder& expected) {
      const table::Column* column = find_by_header(table, expected.header);
      return column != nullptr && !column->get_measurement(row).is_missing();
    });
  }
};

StreamPredictor::StreamPredictor(std::span<const pipeline::Model> models, const InputSchema& schema,
                                 MonitorConfig config)
    : models_(models),
      schema_(schema),
      config_(std::move(config)),
      history_(models, schema),
      group_index_(map_to_vector(models, &pipeline::Model::group)) {
  for (const pipeline::Model& model : models)
    config_.typical_ranges[&model] = compute_typical_ranges(model);
  for (const features::FeatureEncoder& required_column : schema.required_columns) {
    if (!is_measured(required_column)) continue;
    sensors_.push_back(&required_column);
    const bool is_result = std::ranges::count(schema.targets, required_column.header,
                                              &features::FeatureEncoder::header) > 0;
    if (!is_result || schema.horizon > 0) sensor_indicator_columns_.push_back(required_column);
  }
  if (sensor_indicator_columns_.empty()) sensor_indicator_columns_ = schema.required_columns;
}

StationMonitor& StreamPredictor::get_station(const std::string& name) {
  const std::string key = normalize_label(name);
  if (stations_.size() >= max_station_count && !stations_.contains(key))
    throw_input_error("its station is past the limit of {}.", max_station_count);
  return stations_.try_emplace(key, name, config_).first->second;
}

StreamPredictor::Batch StreamPredictor::make_batch(const ParsedRows& rows) {
  const table::Table& table = rows.table;
  std::vector<const table::Column*> columns;
  for (const table::Column& column : table.columns) {
    if (column.role == table::ColumnRole::station) columns.push_back(&column);
  }
  const table::RowGroups groups(table.row_count(), columns);
  const auto stations =
      map_to_vector(groups.names, [&](const std::string& name) { return &get_station(name); });
  return {table, table.find_time_column(), gather(stations, groups.group_indices)};
}

const pipeline::Model* StreamPredictor::find_model(const Batch& batch, RowIndex row,
                                                   const features::FeatureEncoder& target) const {
  const auto columns = map_to_vector(models_.front().group_columns, [&](const std::string& header) {
    return find_by_header(batch.table, header);
  });
  const std::optional<std::size_t> group =
      group_index_.find(table::format_group_name(columns, row));
  if (!group) return nullptr;
  const auto match = std::ranges::find_if(models_, [&](const pipeline::Model& model) {
    return model.target.header == target.header && model.group == models_[*group].group;
  });
  return match == models_.end() ? nullptr : &*match;
}

Measurement StreamPredictor::get_lab_result(const Batch& batch, RowIndex row,
                                            const pipeline::Model& model) {
  const table::Column* column = find_by_header(batch.table, model.target.header);
  if (column == nullptr) return {};
  const Measurement result = column->get_measurement(row);
  if (result.is_missing()) return result;
  // A detection limit above nearly all detected training values is uninformative.
  if (model.class_names.empty())
    return std::isnan(model.target.substitute_censored(result)) ? Measurement{} : result;
  if (!model.class_thresholds.empty()) return classify_result(result, {model.class_thresholds});
  if (const auto index = LabelIndex(model.class_names).find(column->format_cell(row)))
    return Measurement::exactly(*index);
  if (!std::exchange(has_logged_class_warning_, true)) {
    config_.log_message(
        make_diagnostic({"result_without_class",
                         "Results for {target} count only if they name a class: {classes}."},
                        {{"target", model.target.name}, {"classes", join(model.class_names)}}));
  }
  return {};
}

void StreamPredictor::record_results(const Batch& batch, RowIndex row) {
  for (const features::FeatureEncoder& target : schema_.targets) {
    const pipeline::Model* model = find_model(batch, row, target);
    const Measurement result =
        model != nullptr ? get_lab_result(batch, row, *model) : Measurement{};
    if (result.is_missing()) continue;
    batch.stations[row]->get_performance_monitor(*model).record_result(batch.get_time(row), result);
    batch.stations[row]->log_status_change(*model);
  }
}

void StreamPredictor::register_stations(const ParsedRows& rows) { make_batch(rows); }

void StreamPredictor::record_results(const ParsedRows& rows) {
  const bool is_unnamed =
      std::ranges::count(rows.table.columns, table::ColumnRole::station, &table::Column::role) == 0;
  const Batch batch = is_unnamed && stations_.size() == 1
                          ? Batch{rows.table, rows.table.find_time_column(),
                                  std::vector(rows.table.row_count(), &stations_.begin()->second)}
                          : make_batch(rows);
  for (const ParseError& error : rows.errors) {
    config_.log_message(make_diagnostic(
        {"unusable_lab_result", "{source}, line {line}: {column} \"{cell}\" cannot be used."},
        {{"source", rows.table.source},
         {"line", rows.table.file_rows[error.row]},
         {"column", error.name},
         {"cell", error.text}}));
  }
  for (RowIndex row = 0; row < rows.table.row_count(); ++row) record_results(batch, row);
}

void StreamPredictor::monitor_prediction(const Batch& batch, RowIndex row,
                                         const inference::ModelInputs& inputs, std::size_t position,
                                         inference::Prediction& prediction) {
  constexpr std::size_t min_history_size = 100;
  StationMonitor& station = *batch.stations[row];
  station.check_drift(inputs, position, prediction.flags);
  // In a forecast, the row's result belongs to an earlier prediction.
  const Measurement row_result =
      schema_.horizon > 0 ? Measurement{} : get_lab_result(batch, row, inputs.owner);
  station.get_performance_monitor(inputs.owner)
      .record_prediction(batch.get_time(row) + schema_.horizon, prediction, row_result,
                         std::max(min_history_size, max_stored_predictions / stations_.size()));
  station.log_status_change(inputs.owner);
}

void StreamPredictor::process_samples(const ParsedRows& rows, const PredictionCallback& write) {
  const Batch batch = make_batch(rows);
  const table::Table table = history_.compute_temporal_features(rows.table);
  const inference::ModelRouter router(models_, table);
  std::vector<std::vector<inference::Prediction>> predictions = inference::predict_rows(router);
  history_.append(rows.table);
  const auto columns = map_to_vector(sensors_, [&](const features::FeatureEncoder* sensor) {
    return find_by_header(rows.table, sensor->header);
  });
  std::vector<Flags> flags = make_error_flags(rows);
  for (RowIndex row = 0; row < table.row_count(); ++row) {
    StationMonitor& station = *batch.stations[row];
    const bool has_readings = batch.has_any_value(sensor_indicator_columns_, row);
    if (schema_.horizon > 0 || !has_readings) record_results(batch, row);
    if (!has_readings && batch.has_any_value(schema_.targets, row)) continue;
    flags[row].append_range(station.check_sensors(sensors_, columns, row));
    station.check_time_order(batch.get_time(row), flags[row]);
    const bool has_inputs = has_readings || schema_.uses_earlier_rows;
    const bool is_usable = has_inputs && (!schema_.uses_times || !std::isnan(batch.get_time(row)));
    for (std::size_t i = 0; i < predictions.size(); ++i) {
      inference::Prediction& prediction = predictions[i][row];
      if (!is_usable) prediction = {.flags = has_inputs ? Flags{} : Flags{no_readings}};
      prediction.flags.append_range(flags[row]);
      const auto route =
          prediction.model != nullptr ? router.targets[i].row_routes[row] : std::nullopt;
      if (route)
        monitor_prediction(batch, row, router.inputs[route->model_index], route->position,
                           prediction);
      write(row, router.targets[i].name, prediction,
            route ? station.get_performance_monitor(*prediction.model).status() : MonitorStatus{});
    }
  }
}

void StreamPredictor::log_summary() {
  for (auto& [key, station] : stations_) station.log_summary();
}

}  // namespace thalweg::monitor
