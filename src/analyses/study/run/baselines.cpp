#include "analyses/study/run/baselines.hpp"

#include "base/sequence.hpp"
#include "model_selection/baselines.hpp"
#include "model_selection/calibration/fit_postprocessor.hpp"

namespace thalweg::study {
namespace {

using BaselineFunction = std::function<std::vector<double>(const model_selection::ValueGetter&,
                                                           const model_selection::RowSplit& rows,
                                                           std::span<const RowIndex> known_rows)>;

// Returns the raw predictions of `baseline` for the holdout rows. For classification, the
// probability of a class is the baseline's prediction of its 0/1 indicator.
std::vector<double> predict_baseline_raw(const model_selection::LearningTask& task,
                                         const BaselineFunction& baseline,
                                         const model_selection::RowSplit& rows,
                                         std::span<const RowIndex> known_rows) {
  if (task.task_type() == ml::TaskType::regression)
    return baseline(std::bind_front(&model_selection::LearningTask::get_targets, &task), rows,
                    known_rows);
  const std::size_t class_count = task.classes.names.size();
  std::vector<double> raw_predictions(rows.holdout.size() * class_count);
  for (std::size_t class_index = 0; class_index < class_count; ++class_index) {
    const auto get_indicators = [&](std::span<const RowIndex> subset_rows) {
      return map_to_vector(task.get_targets(subset_rows),
                           [&](double label) -> double { return label == class_index; });
    };
    const std::vector<double> probabilities = baseline(get_indicators, rows, known_rows);
    for (std::size_t row = 0; row < probabilities.size(); ++row)
      raw_predictions[row * class_count + class_index] = probabilities[row];
  }
  return raw_predictions;
}

model_selection::CandidateResult evaluate_baseline(const AnalysisPlan& plan,
                                                   const model_selection::NestedCvSplits& cv_splits,
                                                   const BaselineFunction& baseline) {
  const model_selection::LearningTask& task = cv_splits.outer_fold.task();
  const model_selection::RowSplit& rows = cv_splits.outer_fold.rows();
  std::vector<double> out_of_fold;
  for (const model_selection::Fold& fold : cv_splits.inner_folds)
    out_of_fold.append_range(predict_baseline_raw(task, baseline, fold.rows(), rows.train));
  const ml::Postprocessor postprocessor = model_selection::fit_postprocessor(
      task.make_postprocessor(false, true), task, cv_splits.cv_rows, out_of_fold);
  model_selection::CandidateResult result{
      .train = postprocessor.apply(
          predict_baseline_raw(task, baseline, {rows.train, rows.train}, rows.train)),
      .cv = postprocessor.apply(out_of_fold),
      .holdout =
          postprocessor.apply(predict_baseline_raw(task, baseline, rows, plan.get_all_rows()))};
  result.compute_scores(cv_splits);
  return result;
}

}  // namespace

model_selection::CandidateResult evaluate_mean_baseline(
    const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits) {
  const dataset::Dataset& dataset = plan.config.dataset;
  return evaluate_baseline(plan, cv_splits,
                           [&](const model_selection::ValueGetter& get_values,
                               const model_selection::RowSplit& rows, std::span<const RowIndex>) {
                             return model_selection::predict_station_means(
                                 get_values, rows,
                                 std::bind_front(&dataset::Dataset::get_station_index, &dataset));
                           });
}

model_selection::CandidateResult evaluate_persistence_baseline(
    const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits) {
  const dataset::Dataset& dataset = plan.config.dataset;
  return evaluate_baseline(
      plan, cv_splits,
      [&](const model_selection::ValueGetter& get_values, const model_selection::RowSplit& rows,
          std::span<const RowIndex> history_rows) {
        if (const dataset::RowOrder& order = plan.config.row_order;
            plan.task.splitter.kind() == model_selection::SplitRule::Kind::order) {
          return model_selection::predict_persistence(
              get_values, rows, history_rows,
              [&](RowIndex row) { return order.series.group_indices[row]; }, order.positions);
        }
        return model_selection::predict_persistence(
            get_values, rows, history_rows,
            std::bind_front(&dataset::Dataset::get_station_index, &dataset), dataset.time->values,
            dataset.temporal_features.get_min_lag(plan.target));
      });
}

}  // namespace thalweg::study
