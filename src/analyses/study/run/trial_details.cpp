#include "analyses/study/run/trial_details.hpp"

#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "ml/explain/predictor_shap.hpp"
#include "pipeline/importance.hpp"
#include "pipeline/model_shap.hpp"

namespace thalweg::study {
namespace {

using FeatureValueLists = std::vector<std::vector<double>>;

constexpr std::size_t max_example_count = 30;
// The total over all candidates of an analysis.
constexpr std::size_t max_preview_prediction_count = 60'000;
// Interaction values cost two SHAP computations per feature.
constexpr std::size_t max_interaction_row_count = 64, max_interaction_feature_count = 40;

FeatureValueLists apply_preprocessing(FeatureValueLists values, const pipeline::Model& model) {
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = model.imputer_scalers[i].transform(std::move(values[i]));
  return values;
}

}  // namespace

std::vector<std::uint32_t> find_censored_indices(const table::Column& column,
                                                 std::span<const RowIndex> rows) {
  if (column.type != table::ColumnType::number) return {};
  return filter_to_vector(make_indices(rows.size()), [&](std::size_t i) {
    return column.get_measurement(rows[i]).is_censored();
  });
}

TrialDetailsBuilder::TrialDetailsBuilder(const AnalysisPlan& plan,
                                         const model_selection::NestedCvSplits& cv_splits)
    : plan_(plan), cv_splits_(cv_splits) {
  const std::vector<RowIndex> rows = plan.get_all_rows();
  sample_index_by_row_.reserve(rows.size());
  for (const RowIndex row : rows) sample_index_by_row_.emplace(row, sample_index_by_row_.size());
}

std::vector<std::uint32_t> TrialDetailsBuilder::get_sample_indices(
    std::span<const RowIndex> rows) const {
  return map_to_vector(rows, [&](RowIndex row) { return sample_index_by_row_.at(row); });
}

// Returns up to `max_count` test rows if `use_test_rows` is set and there are any, otherwise
// training rows.
std::vector<RowIndex> TrialDetailsBuilder::subsample_rows(bool use_test_rows,
                                                          std::size_t max_count) const {
  const bool has_test = !plan_.partitions.empty() && plan_.partitions[0].name == "test";
  const std::span<const RowIndex> source_rows =
      use_test_rows && has_test ? plan_.get_partition_rows(plan_.partitions[0]) : plan_.split.train;
  return gather(source_rows, subsample(source_rows.size(), max_count));
}

FeatureValueLists TrialDetailsBuilder::encode_features(const Trial& trial,
                                                       const pipeline::Model& model,
                                                       std::span<const RowIndex> rows) const {
  return map_to_vector(make_indices(trial.inputs.size()), [&](std::size_t i) {
    return model.features[i].encode(*plan_.features.columns[trial.inputs[i]], rows);
  });
}

std::vector<ShapValues> TrialDetailsBuilder::compute_trial_shap(
    const Trial& trial, const pipeline::Model& model, std::span<const RowIndex> rows) const {
  const FeatureValueLists values = encode_features(trial, model, rows);
  const auto censored = map_to_vector(trial.inputs, [&](std::size_t feature) {
    return find_censored_indices(*plan_.features.columns[feature], rows);
  });
  std::vector<ShapValues> outputs;
  for (ml::Explanation& shap :
       pipeline::explain(model, Matrix::from_columns(apply_preprocessing(values, model)))) {
    outputs.push_back({shap.method,
                       shap.base_value,
                       shap.standard_error,
                       get_sample_indices(rows),
                       values,
                       std::move(shap.contributions),
                       std::move(shap.factors),
                       {},
                       censored});
  }
  return outputs;
}

void TrialDetailsBuilder::add_shap(Trial& trial,
                                   const model_selection::CandidateResult& result) const {
  const pipeline::Model& model = *result.model;
  const bool use_test_rows = plan_.config.options.explain_rows == "test";
  std::vector<ShapValues> outputs = compute_trial_shap(
      trial, model, subsample_rows(use_test_rows, plan_.budget.max_explained_rows));
  if (plan_.task.task_type() == ml::TaskType::classification)
    trial.class_shap = std::move(outputs);
  else
    trial.shap = std::move(outputs.front());
  if (plan_.partitions.empty() || (use_test_rows && plan_.partitions[0].name == "test")) return;
  const auto holdout_rows = filter_to_vector(
      std::vector(std::from_range, plan_.get_partition_rows(plan_.partitions[0])),
      [&](RowIndex row) { return !std::ranges::binary_search(result.dated_rows, row); });
  if (holdout_rows.empty()) return;
  trial.example_shap = compute_trial_shap(
      trial, model, gather(holdout_rows, subsample(holdout_rows.size(), max_example_count)));
}

void TrialDetailsBuilder::add_importances(Trial& trial, const pipeline::Model& model) const {
  const std::vector<RowIndex> rows = subsample_rows(true, plan_.budget.max_explained_rows);
  const std::vector<double> gains = pipeline::compute_gain_importances(model);
  const std::vector<double> loss_increases = pipeline::compute_permutation_importances(
      model, Matrix::from_columns(apply_preprocessing(encode_features(trial, model, rows), model)),
      [&](const ml::PredictionBatch& batch) { return plan_.task.compute_error(rows, batch); },
      Random(plan_.config.options.seed).derive_stream("permutation"));
  for (std::size_t i = 0; i < gains.size(); ++i)
    trial.importances.push_back({gains[i], loss_increases[i]});
}

void TrialDetailsBuilder::add_interactions(Trial& trial, const pipeline::Model& model) const {
  const std::size_t feature_count = trial.inputs.size();
  if (ml::get_interaction_support(model.predictor) != ml::InteractionSupport::pairwise ||
      feature_count > max_interaction_feature_count)
    return;
  const std::vector<RowIndex> rows =
      subsample_rows(plan_.config.options.explain_rows == "test", max_interaction_row_count);
  const std::vector<ml::Explanation> explanations = pipeline::explain_interactions(
      model, Matrix::from_columns(apply_preprocessing(encode_features(trial, model, rows), model)));
  for (std::size_t class_index = 0; class_index < explanations.size(); ++class_index) {
    FeatureValueLists& mean_magnitudes = trial.class_shap[class_index].interactions =
        FeatureValueLists(feature_count, std::vector<double>(feature_count));
    for (std::size_t pair = 0; pair < feature_count * feature_count; ++pair) {
      for (const double value : explanations[class_index].contributions[pair])
        mean_magnitudes[pair / feature_count][pair % feature_count] +=
            std::abs(value) / rows.size();
    }
  }
}

std::vector<Predictions> TrialDetailsBuilder::get_partition_predictions(
    const model_selection::CandidateResult& result) const {
  std::vector<Predictions> partitions;
  const auto add_partition = [&](const std::string& partition, std::span<const RowIndex> rows,
                                 const ml::PredictionBatch& batch) {
    if (rows.empty()) return;
    partitions.push_back({partition, get_sample_indices(rows), batch.predicted, batch.lower,
                          batch.upper, batch.probabilities, batch.labels_by_rule,
                          batch.exceedance_probability});
  };
  add_partition("train", plan_.split.train, result.train);
  add_partition("cv", cv_splits_.cv_rows, result.cv);
  for (const model_selection::HoldoutPartition& partition : plan_.partitions)
    add_partition(partition.name, plan_.get_partition_rows(partition),
                  partition.slice(result.holdout));
  return partitions;
}

void TrialDetailsBuilder::add_preview_predictions(
    Trial& trial, const model_selection::CandidateResult& result) const {
  if (plan_.task.task_type() == ml::TaskType::classification ||
      &plan_.split_spec != &plan_.config.split_specs.front() ||
      plan_.get_candidate_count() * sample_index_by_row_.size() > max_preview_prediction_count)
    return;
  const std::string primary_partition = plan_.partitions.empty() ? "cv" : plan_.partitions[0].name;
  trial.preview_predictions =
      filter_to_vector(get_partition_predictions(result), [&](const Predictions& predictions) {
        return predictions.partition == "train" || predictions.partition == primary_partition;
      });
  trial.preview_predictions.front().lower.clear();
  trial.preview_predictions.front().upper.clear();
}

void TrialDetailsBuilder::fill_trial(Trial& trial, const model_selection::CandidateResult& result,
                                     bool is_best) const {
  trial.scores = result.scores;
  trial.tuning_results = result.tuning_results;
  trial.training_seconds = result.training_seconds;
  trial.test_seconds = result.test_seconds;
  trial.is_best_per_learner = result.model || trial.inputs.empty();
  if (!trial.is_best_per_learner) return add_preview_predictions(trial, result);
  trial.predictions = get_partition_predictions(result);
  if (!result.model) return;
  add_shap(trial, result);
  if (plan_.task.task_type() == ml::TaskType::classification) add_importances(trial, *result.model);
  if (plan_.task.task_type() == ml::TaskType::classification && is_best)
    add_interactions(trial, *result.model);
}

}  // namespace thalweg::study
