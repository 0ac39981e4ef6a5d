#include "inference/model_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>

#include "base/error.hpp"
#include "base/names/label.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/preprocess/formula.hpp"
#include "inference/temporal_inputs.hpp"
#include "stats/statistics.hpp"
#include "table/groups.hpp"
#include "table/unreadable.hpp"
#include "water/match.hpp"

namespace thalweg::inference {
namespace {

constexpr DiagnosticKind unseen_station{"unseen_station", "station not seen in training"};
constexpr DiagnosticKind missing_input{"missing_input", "missing {input}"};
constexpr DiagnosticKind unseen_category{"unseen_category", "unseen category of {input}"};
constexpr DiagnosticKind unusable_limit{"unusable_limit", "no usable limit for {input}"};
constexpr DiagnosticKind outside_training_range{"outside_training_range",
                                                "{input} outside the training range"};
constexpr DiagnosticKind stale_input{"stale_input", "{input} is an old result"};
constexpr DiagnosticKind out_of_distribution{"out_of_distribution", "unlike any training row"};

// Returns whether the SHAP importance of `input` is at least 0.1 and at least 1 / the input count.
bool is_important(const pipeline::Model& model, std::size_t input) {
  return input < model.importances.size() &&
         model.importances[input] >= std::max(0.1, 1.0 / model.features.size());
}

// Returns whether each of `rows` has a station not seen in training. False for a row with no
// station.
std::vector<bool> find_new_stations(const pipeline::Model& model, const table::Table& table,
                                    std::span<const RowIndex> rows) {
  const auto columns = map_to_vector(
      model.station_columns, [&](const std::string& header) { return table.find_column(header); });
  if (columns.empty() || std::ranges::contains(columns, nullptr)) return {};
  std::unordered_map<std::string, bool> is_new{{"", false}};
  return map_to_vector(rows, [&](RowIndex row) {
    const auto [entry, is_first] = is_new.try_emplace(table::format_group_name(columns, row));
    if (is_first) {
      entry->second = !std::ranges::binary_search(model.stations, normalize_label(entry->first));
    }
    return entry->second;
  });
}

}  // namespace

void require_numbers(const table::Table& table, const table::Column& column) {
  for (RowIndex row = 0; !column.labels.empty() && row < table.row_count(); ++row) {
    const std::string text = column.format_cell(row);
    if (!text.empty() && !parse_number(text)) {
      throw InputError(table::describe_unreadable_cell(table.format_location(row, column), text,
                                                       table::ColumnType::number));
    }
  }
  if (!column.labels.empty())
    throw_input_error("{}, column \"{}\" was read as names, but the model needs numbers.",
                      table.source, column.header);
}

void require_usable(const table::Table& table, const table::Column& column) {
  table.require_readable(column);
  const auto require_in_range = [&](RowIndex row, double value) {
    if (!(std::abs(value) > features::max_feature_magnitude)) return;
    throw_input_error(
        "{}: {} is past the largest size that a model takes, {}. Correct it, or use a larger unit.",
        table.format_location(row, column), value, features::max_feature_magnitude);
  };
  for (RowIndex row = 0; row < table.row_count(); ++row) require_in_range(row, column.values[row]);
  for (const table::CensoredCell& cell : column.censored)
    require_in_range(cell.row, cell.interval.limit());
}

void MatchedColumns::match_input(const features::FeatureEncoder& input, const table::Table& table,
                                 std::vector<std::string>& missing_headers) {
  const std::string quoted = '"' + input.header + '"';
  if (by_header_.contains(input.header) || std::ranges::contains(missing_headers, quoted)) return;
  if (!input.formula.empty()) return derive_input(input, table, missing_headers);
  std::optional<table::Column> column =
      input.is_time && table.find_time_column() != nullptr
          ? *table.find_time_column()
          : water::match_column(table, input.header, input.name, input.unit);
  if (!column) return missing_headers.push_back(quoted);
  require_usable(table, *column);
  if (!input.is_category) require_numbers(table, *column);
  by_header_.emplace(input.header, std::move(*column));
  const auto stale_flags = std::ranges::find(table.columns, make_stale_flag_header(input.header),
                                             &table::Column::header);
  if (stale_flags != table.columns.end()) stale_flags_[input.header] = &*stale_flags;
}

bool MatchedColumns::is_stale(const features::FeatureEncoder& input, RowIndex row) const {
  const auto is_source_stale = [&](const features::FeatureEncoder& source) {
    return is_stale(source, row);
  };
  return (stale_flags_.contains(input.header) && stale_flags_.at(input.header)->values[row] == 1) ||
         std::ranges::any_of(input.sources, is_source_stale);
}

void MatchedColumns::derive_input(const features::FeatureEncoder& input, const table::Table& table,
                                  std::vector<std::string>& missing_headers) {
  for (const features::FeatureEncoder& source : input.sources)
    match_input(source, table, missing_headers);
  if (!missing_headers.empty()) return;
  table::Column column{
      .header = input.header,
      .sources = map_to_vector(input.sources, [&](const features::FeatureEncoder& source) {
        return get_column(source);
      })};
  features::compute_derived_column(column, input);
  require_usable(table, column);
  by_header_.emplace(input.header, std::move(column));
}

MatchedColumns::MatchedColumns(std::span<const pipeline::Model* const> models,
                               const table::Table& table) {
  std::vector<std::string> missing_headers;
  for (const pipeline::Model* model : models) {
    for (const features::FeatureEncoder& input : model->features)
      match_input(input, table, missing_headers);
  }
  if (!missing_headers.empty()) {
    throw_input_error(
        "{} lacks {} that the model needs: {}. Add or rename {}. A column that was not measured "
        "can be empty.",
        table.source, format_count(missing_headers.size(), "column"), join(missing_headers),
        missing_headers.size() == 1 ? "it" : "them");
  }
}

std::vector<Diagnostic> MatchedColumns::get_notes() const {
  std::vector<Diagnostic> notes;
  for (const auto& [header, column] : by_header_) notes.append_range(column.notes);
  return notes;
}

ModelInputs::ModelInputs(const pipeline::Model& owner_model,
                         const pipeline::Model& predicting_model, const table::Table& table,
                         const MatchedColumns& matched_columns, std::vector<RowIndex> row_indices)
    : owner(owner_model),
      model(predicting_model),
      columns(matched_columns),
      rows(std::move(row_indices)),
      is_new_station(find_new_stations(owner, table, rows)) {
  if (const table::Column* time = table.find_time_column()) times = gather(time->values, rows);
  for (std::size_t input = 0; input < model.features.size(); ++input) {
    values.push_back(model.features[input].encode(columns.get_column(model.features[input]), rows));
    transformed.push_back(model.imputer_scalers[input].transform(values.back()));
  }
}

ml::PredictionBatch ModelInputs::predict() const {
  ml::PredictionBatch batch = model.predict(Matrix::from_columns(transformed), times);
  const double tail_probability = (1 - model.postprocessor.interval.level) / 2;
  parallel_for_blocks(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto is_unexpectedly_missing = [&](std::size_t input) {
        return std::isnan(values[input][i]) && !model.features[input].has_missing &&
               !std::ranges::contains(model.imputer.features, input);
      };
      if (std::isnan(batch.lower[i]) ||
          std::ranges::none_of(std::views::iota(std::size_t{0}, values.size()),
                               is_unexpectedly_missing))
        continue;
      std::vector<std::vector<double>> imputed_rows = model.background;
      for (std::size_t input = 0; input < values.size(); ++input) {
        if (!is_unexpectedly_missing(input))
          std::ranges::fill(imputed_rows[input], transformed[input][i]);
      }
      const ml::PredictionBatch imputed_batch = model.predict(
          Matrix::from_columns(imputed_rows),
          std::vector(imputed_rows.front().size(), times.empty() ? missing_value : times[i]));
      batch.lower[i] = std::min(
          batch.lower[i], stats::compute_sample_quantile(imputed_batch.lower, tail_probability));
      batch.upper[i] = std::max(batch.upper[i], stats::compute_sample_quantile(
                                                    imputed_batch.upper, 1 - tail_probability));
      if (!imputed_batch.exceedance_probability.empty())
        batch.exceedance_probability[i] =
            std::max(batch.exceedance_probability[i],
                     stats::Moments::compute(imputed_batch.exceedance_probability).mean);
    }
  });
  return batch;
}

bool ModelInputs::has_usable_input(std::size_t i) const {
  return std::ranges::any_of(std::span(values).first(owner.features.size()),
                             [&](const auto& input) { return !std::isnan(input[i]); });
}

std::vector<Flag> ModelInputs::get_flags(std::size_t i) const {
  std::vector<Flag> flags;
  if (!is_new_station.empty() && is_new_station[i]) flags.emplace_back(unseen_station);
  for (std::size_t input = 0; input < values.size(); ++input) {
    const features::FeatureEncoder& encoder = model.features[input];
    if (std::isnan(values[input][i])) {
      const bool is_missing = columns.get_column(encoder).get_measurement(rows[i]).is_missing();
      const DiagnosticKind& unusable = encoder.is_category ? unseen_category : unusable_limit;
      flags.emplace_back(is_missing ? missing_input : unusable, encoder.name,
                         is_important(owner, input));
    } else if (encoder.is_outside_range(values[input][i])) {
      flags.emplace_back(outside_training_range, encoder.name);
    }
    if (columns.is_stale(encoder, rows[i])) flags.emplace_back(stale_input, encoder.name);
  }
  if (owner.novelty_detector.is_out_of_distribution(Matrix::from_columns(transformed), i))
    flags.emplace_back(out_of_distribution);
  return flags;
}

}  // namespace thalweg::inference
