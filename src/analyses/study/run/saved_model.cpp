#include "analyses/study/run/saved_model.hpp"

#include <cmath>
#include <set>

#include "analyses/study/run/dated_predictions.hpp"
#include "base/names/label.hpp"
#include "base/sequence.hpp"
#include "inference/identifiers.hpp"
#include "ml/learners/basis_expansion.hpp"
#include "model_selection/calibration/imputer_calibration.hpp"

namespace thalweg::study {
namespace {

std::vector<std::string> get_station_names(const dataset::Dataset& dataset,
                                           std::span<const RowIndex> rows) {
  std::set<std::uint32_t> stations;
  for (const RowIndex row : rows) stations.insert(dataset.stations.group_indices[row]);
  return map_to_vector(gather(dataset.stations.names, stations), normalize_label);
}

}  // namespace

SavedModel refit_best_candidate(const AnalysisPlan& plan, const model_selection::LearningTask& task,
                                const model_selection::ModelCandidate& candidate,
                                const model_selection::CandidateResult& result) {
  const dataset::Dataset& dataset = plan.config.dataset;
  const std::vector<RowIndex> rows = filter_to_vector(
      plan.rows, [&](RowIndex row) { return !plan.gross_errors.is_unfitted(row); });
  const model_selection::Fold full_fold(task, {rows});
  const std::unique_ptr<ml::Learner> learner =
      candidate.search->create_learner(result.get_tuned_parameters());
  SavedModel saved{rows == plan.split.train
                       ? *result.model
                       : full_fold.fit(*learner, candidate.features, candidate.random)};
  pipeline::Model& model = saved.model;
  model.postprocessor = result.model->postprocessor;
  model.scores = result.scores;
  model.identifiers = map_to_vector(inference::find_identifier_columns(plan.config.table()),
                                    &table::Column::header);
  for (const table::Column* column : dataset.station_columns) {
    if (!std::ranges::contains(model.identifiers, column->header))
      model.identifiers.push_back(column->header);
  }
  model.group_columns = map_to_vector(plan.config.group_by, &table::Column::header);
  model.group = plan.group;
  model.class_thresholds = plan.target_spec.thresholds;
  model.history = dataset.temporal_features.get_spec_for_model(model);
  if (dataset.time != nullptr) model.time_column = dataset.time->header;
  model.station_columns = map_to_vector(dataset.station_columns, &table::Column::header);
  if (!model.station_columns.empty()) model.stations = get_station_names(dataset, rows);
  const ml::TrainingSet training_set =
      full_fold.make_training_set(candidate.features, task.uses_log_target(*learner));
  model.novelty_detector =
      ml::NoveltyDetector::fit(ml::make_standardized_basis(training_set, 1), training_set.matrix());
  model_selection::add_calibrated_imputer(model, *learner, training_set);
  if (!has_periods(plan)) return saved;
  if (const auto dated_learner = make_dated_learner(plan, *learner)) {
    model_selection::DatedModel dated = model_selection::fit_dated_model(
        task, rows, *dated_learner, candidate.features, *dataset.time, candidate.random);
    if (!dated.model.periods.empty())
      model.dated_model = std::make_shared<pipeline::Model>(std::move(dated.model));
    saved.period_errors = std::move(dated.errors);
  } else if (model.postprocessor.interval.is_calibrated()) {
    saved.period_errors = model_selection::add_periods(
        model, *learner, full_fold, candidate.features, *dataset.time, candidate.random);
  }
  return saved;
}

std::vector<double> compute_shap_fractions(const Trial& trial) {
  std::vector<double> absolute_sums(trial.inputs.size());
  double total = 0;
  for (const ShapValues& shap :
       trial.class_shap.empty() ? std::span(&trial.shap, 1) : trial.class_shap) {
    for (std::size_t i = 0; i < shap.contributions.size(); ++i) {
      for (const double contribution : shap.contributions[i]) {
        absolute_sums[i] += std::abs(contribution);
        total += std::abs(contribution);
      }
    }
  }
  return map_to_vector(absolute_sums,
                       [&](double absolute_sum) { return total > 0 ? absolute_sum / total : 0; });
}

}  // namespace thalweg::study
