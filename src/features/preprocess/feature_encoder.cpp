#include "features/preprocess/feature_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/names/label.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/preprocess/formula.hpp"
#include "stats/statistics.hpp"

namespace thalweg::features {
namespace {

// The minimum number of detected values needed to judge that a detection limit is unusually high.
constexpr std::size_t min_detected_count = 10;

std::vector<std::string> list_categories(const table::Column& column,
                                         std::span<const RowIndex> rows) {
  std::vector<bool> seen(column.labels.size());
  std::map<std::string, std::string> by_normal_form;
  for (const RowIndex row : rows) {
    if (std::isnan(column.values[row])) continue;
    const auto label = static_cast<std::size_t>(column.values[row]);
    if (!seen[label])
      by_normal_form.emplace(normalize_label(column.labels[label]), column.labels[label]);
    seen[label] = true;
  }
  return map_to_vector(by_normal_form, [](const auto& entry) { return entry.second; });
}

// Returns the 99th percentile of `detected`, or the median of `detected` and `limits` together if
// that is higher. The median keeps a limit that most rows share, however few detected values lie
// below it.
double compute_max_informative_limit(std::vector<double> detected, std::vector<double> limits) {
  if (detected.size() < min_detected_count) return missing_value;
  limits.insert(limits.end(), detected.begin(), detected.end());
  return std::max(stats::compute_sample_quantile(std::move(detected), 0.99),
                  stats::compute_sample_quantile(std::move(limits), 0.5));
}

}  // namespace

FeatureEncoder FeatureEncoder::fit(const table::Column& column, std::span<const RowIndex> rows) {
  FeatureEncoder encoder{
      column.header, column.name, column.unit,
      column.type == table::ColumnType::category || column.type == table::ColumnType::text};
  encoder.formula = column.formula;
  if (!column.formula.empty()) encoder.sources = fit_sources(column, rows);
  encoder.is_time = column.type == table::ColumnType::time;
  encoder.has_missing = std::ranges::any_of(
      rows, [&](RowIndex row) { return column.get_measurement(row).is_missing(); });
  if (encoder.is_category) {
    encoder.categories = list_categories(column, rows);
    return encoder;
  }
  std::vector<double> detected, limits;
  double min_positive = missing_value;
  for (const RowIndex row : rows) {
    const Measurement cell = column.get_measurement(row);
    if (cell.is_detected()) detected.push_back(cell.low);
    if (cell.is_censored() && std::isfinite(cell.high)) limits.push_back(cell.high);
    if (cell.high > 0 && std::isfinite(cell.high))
      min_positive = std::fmin(min_positive, cell.high);
  }
  encoder.default_substitute = min_positive / 2;
  encoder.max_informative_limit =
      features::compute_max_informative_limit(std::move(detected), std::move(limits));
  for (const double value : encoder.encode(column, rows)) {
    encoder.min_value = std::fmin(encoder.min_value, value);
    encoder.max_value = std::fmax(encoder.max_value, value);
  }
  return encoder;
}

std::vector<FeatureEncoder> FeatureEncoder::fit_sources(const table::Column& column,
                                                        std::span<const RowIndex> rows) {
  return map_to_vector(column.sources,
                       [&](const table::Column& source) { return fit(source, rows); });
}

std::vector<double> FeatureEncoder::evaluate_derived(const table::Column& column,
                                                     std::span<const RowIndex> rows) const {
  return evaluate_formula(formula, map_to_vector(make_indices(sources.size()), [&](std::size_t i) {
                            return sources[i].encode(column.sources[i], rows);
                          }));
}

double FeatureEncoder::substitute_censored(Measurement measurement) const {
  if (!measurement.is_censored() || measurement.is_above_limit()) return measurement.low;
  if (std::isnan(measurement.limit())) return default_substitute;
  return measurement.limit() > max_informative_limit ? missing_value : measurement.limit() / 2;
}

std::vector<double> FeatureEncoder::encode(const table::Column& column,
                                           std::span<const RowIndex> rows) const {
  if (!is_category && !formula.empty()) return evaluate_derived(column, rows);
  if (!is_category)
    return map_to_vector(
        rows, [&](RowIndex row) { return substitute_censored(column.get_measurement(row)); });
  const LabelIndex category_index(categories);
  const auto encode_label = [&](std::string_view label) {
    const std::optional<std::size_t> index = category_index.find(label);
    return index ? static_cast<double>(*index) : missing_value;
  };
  // A categorical column whose labels are all numeric is parsed as numbers.
  if (column.labels.empty())
    return map_to_vector(rows, [&](RowIndex row) { return encode_label(column.format_cell(row)); });
  const std::vector<double> codes_by_label = map_to_vector(column.labels, encode_label);
  return map_to_vector(rows, [&](RowIndex row) {
    return std::isnan(column.values[row])
               ? missing_value
               : codes_by_label[static_cast<std::size_t>(column.values[row])];
  });
}

}  // namespace thalweg::features
