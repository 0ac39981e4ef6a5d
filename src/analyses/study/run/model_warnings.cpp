#include "analyses/study/run/model_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

constexpr DiagnosticKind constant_model_warning{
    "constant_model",
    "{learner} found no split, and predicts one value for every sample: {reason}."};
constexpr DiagnosticKind outside_training_range_warning{
    "outside_training_range",
    "Inputs lie outside the training range: {inputs} of {samples}. The model has seen no such "
    "water."};
constexpr DiagnosticKind rare_class_warning{
    "rare_class",
    "Too few training rows are {class} to learn that class well or to score it: {count}."};
constexpr DiagnosticKind uncertain_threshold_warning{
    "uncertain_threshold",
    "The threshold rests on {samples} that are {class}, too few to promise a sensitivity of "
    "{sensitivity_percent}%."};
constexpr DiagnosticKind uncalibrated_probabilities_warning{
    "uncalibrated_probabilities",
    "Without folds the probabilities are not calibrated, and may be too sure or too timid."};
constexpr DiagnosticKind too_few_for_intervals_warning{
    "too_few_for_intervals",
    "{samples} held out in training are too few to size a {level_percent}% interval."};
constexpr DiagnosticKind uncalibrated_intervals_warning{
    "uncalibrated_intervals",
    "The intervals are the model's own, not calibrated on held-out errors, and such intervals are "
    "often too narrow."};
constexpr DiagnosticKind narrow_intervals_warning{
    "narrow_intervals",
    "The intervals are too narrow: they hold {coverage_percent}% of {samples}, not "
    "{level_percent}%."};
constexpr DiagnosticKind few_test_samples_warning{
    "few_test_samples",
    "The scores rest on only {samples}, so another few could change them much."};

constexpr std::size_t min_reliable_test_sample_count = 30, max_listed_input_count = 4;

// Returns "the 40 test samples", or "the 12 samples of “river=B”".
std::string describe_partition(const model_selection::HoldoutPartition& partition) {
  const std::size_t sample_count = partition.end - partition.begin;
  if (partition.name == "test") return "the " + format_count(sample_count, "test sample");
  return fmt::format("the {} of “{}”", format_count(sample_count, "sample"), partition.name);
}

void warn_if_constant_model(const AnalysisPlan& plan, const ml::Learner& learner,
                            const pipeline::Model& model, std::vector<Diagnostic>& warnings) {
  if (!model.predictor.has_only_leaves()) return;
  const std::size_t row_count = plan.split.train.size(),
                    min_row_count = learner.get_min_rows_to_split();
  std::string reason = "no input divides the training rows within its limits";
  if (row_count < min_row_count)
    reason = fmt::format("at its settings a split needs {} training rows, and there are {}",
                         min_row_count, row_count);

  warnings.push_back(make_diagnostic(
      constant_model_warning, {{"learner", learner.get_traits().title}, {"reason", reason}}));
}

// With n training rows, a fraction of about 2 / n of new samples from the same distribution lies
// outside each feature's training range by chance.
void warn_if_outside_training_range(const AnalysisPlan& plan,
                                    const model_selection::HoldoutPartition& partition,
                                    const model_selection::FeatureSet& features,
                                    const pipeline::Model& model,
                                    std::vector<Diagnostic>& warnings) {
  const std::span<const RowIndex> rows = plan.get_partition_rows(partition);
  const double expected_count = 2.0 * rows.size() / plan.split.train.size();
  std::vector<std::pair<std::size_t, std::string>> out_of_range_counts;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const features::FeatureEncoder& encoder = model.features[i];
    const std::size_t count =
        std::ranges::count_if(encoder.encode(*plan.features.columns[features[i]], rows),
                              [&](double value) { return encoder.is_outside_range(value); });
    if (count > 2 + 3 * expected_count && 20 * count >= rows.size())
      out_of_range_counts.emplace_back(count, encoder.name);
  }
  if (out_of_range_counts.empty()) return;
  std::ranges::sort(out_of_range_counts, std::greater());
  truncate_to(out_of_range_counts, max_listed_input_count);
  const auto descriptions = map_to_vector(out_of_range_counts, [](const auto& out_of_range) {
    return fmt::format("{} in {}", out_of_range.second, out_of_range.first);
  });
  warnings.push_back(make_diagnostic(
      outside_training_range_warning,
      {{"inputs", join(descriptions)}, {"samples", describe_partition(partition)}}));
}

void add_classification_warnings(const AnalysisPlan& plan,
                                 const model_selection::NestedCvSplits& cv_splits,
                                 std::vector<Diagnostic>& warnings) {
  constexpr std::size_t min_class_size = 10;
  const model_selection::ClassificationTask& classes = plan.task.classes;
  const std::vector<double> training_labels = plan.task.get_targets(plan.split.train);
  for (std::size_t class_index = 0; class_index < classes.names.size(); ++class_index) {
    if (const std::size_t count = std::ranges::count(training_labels, class_index);
        count < min_class_size) {
      warnings.push_back(make_diagnostic(
          rare_class_warning, {{"class", classes.names[class_index]}, {"count", count}}));
    }
  }
  const std::size_t positive_count =
      std::ranges::count(plan.task.get_targets(cv_splits.cv_rows), classes.positive_class);
  if (classes.sensitivity && (positive_count + 1) * (1 - *classes.sensitivity) < 1 - 1e-9) {
    warnings.push_back(make_diagnostic(
        uncertain_threshold_warning,
        {{"samples", format_count(positive_count, "sample")},
         {"class", classes.names[classes.positive_class]},
         {"sensitivity_percent", fmt::format("{:g}", 100 * *classes.sensitivity)}}));
  }
  if (cv_splits.inner_folds.empty())
    warnings.push_back(make_diagnostic(uncalibrated_probabilities_warning));
}

void add_interval_warnings(const model_selection::NestedCvSplits& cv_splits,
                           const model_selection::CandidateResult& best_result,
                           std::vector<Diagnostic>& warnings) {
  const pipeline::Model& model = *best_result.model;
  if (!model.postprocessor.interval.is_calibrated() && !cv_splits.inner_folds.empty()) {
    warnings.push_back(make_diagnostic(
        too_few_for_intervals_warning,
        {{"samples", format_count(cv_splits.cv_rows.size(), "sample")},
         {"level_percent", fmt::format("{:g}", 100 * model.postprocessor.interval.level)}}));
  }
  if (!model.postprocessor.interval.is_calibrated() && model.predictor.has_distribution()) {
    warnings.push_back(make_diagnostic(uncalibrated_intervals_warning));
  }
  for (const model_selection::HoldoutPartition& partition : cv_splits.partitions) {
    if (const double coverage = ml::get_score_value(best_result.scores, partition.name, "coverage");
        coverage < model.postprocessor.interval.level - 0.1) {
      warnings.push_back(make_diagnostic(
          narrow_intervals_warning,
          {{"coverage_percent", fmt::format("{:.0f}", 100 * coverage)},
           {"samples", describe_partition(partition)},
           {"level_percent", fmt::format("{:g}", 100 * model.postprocessor.interval.level)}}));
    }
  }
}

}  // namespace

std::vector<Diagnostic> find_model_warnings(
    const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits,
    std::span<const model_selection::ModelCandidate> candidates,
    std::span<const model_selection::CandidateResult> results, std::size_t best_index) {
  std::vector<Diagnostic> warnings;
  for (const model_selection::HoldoutPartition& partition : plan.partitions)
    warn_if_outside_training_range(plan, partition, candidates[best_index].features,
                                   *results[best_index].model, warnings);
  if (!plan.partitions.empty() && plan.partitions[0].end < min_reliable_test_sample_count) {
    warnings.push_back(
        make_diagnostic(few_test_samples_warning,
                        {{"samples", format_count(plan.partitions[0].end, "held-out sample")}}));
  }
  plan.task.task_type() == ml::TaskType::classification
      ? add_classification_warnings(plan, cv_splits, warnings)
      : add_interval_warnings(cv_splits, results[best_index], warnings);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (results[i].model)
      warn_if_constant_model(
          plan, *candidates[i].search->create_learner(results[i].get_tuned_parameters()),
          *results[i].model, warnings);
  }
  return warnings;
}

}  // namespace thalweg::study
