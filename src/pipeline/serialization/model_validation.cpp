#include "pipeline/serialization/model_validation.hpp"

#include <algorithm>

#include "features/preprocess/formula.hpp"

namespace thalweg::pipeline {
namespace {

bool is_valid(const ml::NoveltyDetector& detector, std::size_t feature_count) {
  const std::size_t count = ml::count_basis_terms(detector.basis);
  return detector.basis.size() <= feature_count &&
         std::ranges::all_of(detector.reference_rows,
                             [&](const auto& row) { return row.size() == count; });
}

// Throws if the formula cannot be evaluated.
bool has_valid_formula(const features::FeatureEncoder& feature) {
  if (feature.formula.empty()) return feature.sources.empty();
  features::evaluate_formula(feature.formula,
                             std::vector<std::vector<double>>(feature.sources.size()));
  return !feature.sources.empty() &&
         std::ranges::all_of(feature.sources, [](const features::FeatureEncoder& source) {
           return source.formula.empty() && !source.is_category;
         });
}

bool has_valid_thresholds(const Model& model) {
  const std::vector<double>& thresholds = model.class_thresholds;
  return (thresholds.empty() || thresholds.size() + 1 == model.class_names.size()) &&
         std::ranges::all_of(thresholds,
                             [](double threshold) { return std::isfinite(threshold); }) &&
         std::ranges::is_sorted(thresholds);
}

bool is_valid(const ml::ConformalInterval& interval) {
  return std::ranges::is_sorted(interval.residual_quantiles) && interval.level > 0 &&
         interval.level < 1;
}

bool is_valid(const ml::Imputer& imputer, std::size_t feature_count) {
  const std::size_t count = imputer.features.size();
  return imputer.terms.size() == count && imputer.sensitivities.size() == count &&
         imputer.precision.size() == count &&
         std::ranges::all_of(imputer.precision,
                             [&](const auto& row) { return row.size() == count; }) &&
         std::ranges::all_of(imputer.features,
                             [&](std::size_t feature) { return feature < feature_count; });
}

bool has_valid_periods(const Model& model) {
  return std::ranges::all_of(model.periods,
                             [&](const Period& period) {
                               return std::isfinite(period.end_time) && is_valid(period.interval) &&
                                      is_valid(period.imputer, model.features.size());
                             }) &&
         std::ranges::is_sorted(model.periods, {}, &Period::end_time);
}

bool has_valid_dated_model(const Model& model) {
  const Model* dated = model.dated_model.get();
  return dated == nullptr ||
         (!find_invalid_key(*dated) && model.task_type() == ml::TaskType::regression &&
          dated->task_type() == ml::TaskType::regression &&
          dated->features.size() == model.features.size() + 1 && dated->features.back().is_time);
}

bool is_valid(const ml::Postprocessor& postprocessor, std::size_t class_count) {
  return is_valid(postprocessor.interval) && class_count != 1 &&
         postprocessor.class_count() == class_count &&
         postprocessor.decision_rule.weights.size() == class_count &&
         (class_count == 0 || postprocessor.decision_rule.positive_class < class_count);
}

}  // namespace

std::optional<std::string_view> find_invalid_key(const Model& model) {
  const std::size_t feature_count = model.features.size();
  const auto has_background_size = [&](const std::vector<double>& values) {
    return !values.empty() && values.size() == model.background[0].size();
  };
  if (feature_count == 0 || !std::ranges::all_of(model.features, has_valid_formula))
    return "inputs";
  if (model.imputer_scalers.size() != feature_count) return "steps";
  if (model.background.size() != feature_count ||
      !std::ranges::all_of(model.background, has_background_size))
    return "background";
  if (!is_valid(model.novelty_detector, feature_count)) return "familiarity";
  if (!model.history.is_valid()) return "history";
  if (!has_valid_thresholds(model)) return "class_thresholds";
  if (!is_valid(model.imputer, feature_count)) return "imputer";
  if (!std::ranges::is_sorted(model.stations)) return "stations";
  if (!has_valid_periods(model)) return "periods";
  if (!has_valid_dated_model(model)) return "dated_model";
  if (!model.importances.empty() && model.importances.size() != feature_count) return "importances";
  if (!is_valid(model.postprocessor, model.class_names.size())) return "readout";
  if (!model.predictor.is_valid(feature_count, model.class_names.size())) return "learner";
  return std::nullopt;
}

}  // namespace thalweg::pipeline
