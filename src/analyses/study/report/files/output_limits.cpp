#include "analyses/study/report/files/output_limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"

namespace thalweg::study {
namespace {

// `max_shap_rows` is close to a spreadsheet's row limit.
constexpr std::size_t max_prediction_rows = 250'000, max_shap_rows = 1'000'000;
constexpr std::size_t max_rows_per_partition = 20'000;

bool is_holdout_partition(const Analysis& analysis, const Predictions& predictions) {
  return predictions.partition == get_primary_partition(analysis) ||
         std::ranges::contains(analysis.external_test_names, predictions.partition);
}

Predictions subsample_predictions(const Predictions& predictions) {
  const std::vector<std::uint32_t> kept_indices =
      subsample(predictions.sample_indices.size(), max_rows_per_partition);
  const auto gather_rows = [&](const std::vector<double>& values) {
    const std::size_t width = values.size() / predictions.sample_indices.size();
    std::vector<double> kept_values;
    for (const std::size_t index : kept_indices)
      kept_values.append_range(std::span(values).subspan(index * width, width));
    return kept_values;
  };
  return {predictions.partition,
          gather(predictions.sample_indices, kept_indices),
          gather_rows(predictions.predicted),
          gather_rows(predictions.lower),
          gather_rows(predictions.upper),
          gather_rows(predictions.probabilities),
          map_to_vector(predictions.labels_by_rule, gather_rows),
          gather_rows(predictions.exceedance_probability)};
}

}  // namespace

OutputLimits::OutputLimits(const Result& result) {
  if (result.has_full_files) return;
  std::size_t prediction_row_count = 0, shap_row_count = 0;
  for (const Analysis& analysis : result.analyses) {
    for (const Trial& trial : analysis.trials) {
      for (const Predictions& predictions : trial.predictions) {
        prediction_row_count += predictions.sample_indices.size();
        subsamples_holdout_ |= predictions.sample_indices.size() > max_rows_per_partition &&
                               is_holdout_partition(analysis, predictions);
      }
      for (const ShapValues& shap : get_shap_outputs(trial))
        shap_row_count += shap.sample_indices.size() * (shap.contributions.size() + 1);
    }
  }
  has_all_predictions_ = prediction_row_count <= max_prediction_rows;
  has_all_shap_ = shap_row_count <= max_shap_rows;
}

std::vector<Predictions> OutputLimits::select_predictions(const Analysis& analysis,
                                                          const Trial& trial) const {
  if (has_all_predictions_ || is_best_trial(analysis, trial)) return trial.predictions;
  std::vector<Predictions> selected;
  for (const Predictions& predictions : trial.predictions) {
    if (is_holdout_partition(analysis, predictions))
      selected.push_back(subsample_predictions(predictions));
  }
  return selected;
}

bool OutputLimits::has_shap(const Analysis& analysis, const Trial& trial) const {
  return has_all_shap_ || is_best_trial(analysis, trial);
}

std::vector<Diagnostic> OutputLimits::get_notes() const {
  std::vector<Diagnostic> notes;
  if (!has_all_predictions_) {
    notes.push_back(make_diagnostic(
        {"predictions_truncated",
         "predictions.csv and result.json list every prediction of a chosen model, but of the "
         "other models only those of the held-out samples{sampling_clause}."},
        {{"sampling_clause",
          subsamples_holdout_
              ? fmt::format(", and of at most {}, drawn at random", max_rows_per_partition)
              : ""}}));
  }
  if (!has_all_shap_)
    notes.push_back(
        make_diagnostic({"shap_values_truncated",
                         "shap.csv and result.json list the SHAP values of chosen models alone."}));
  return notes;
}

}  // namespace thalweg::study
