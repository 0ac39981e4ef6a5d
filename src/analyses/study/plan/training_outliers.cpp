#include "analyses/study/plan/training_outliers.hpp"

#include <algorithm>
#include <set>

#include "analyses/study/plan/feature_columns.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/variables/z_scores.hpp"
#include "ml/unsupervised/outliers.hpp"

namespace thalweg::study {
namespace {

// Returns the outliers among `rows`, ascending.
std::vector<RowIndex> find_outlier_rows(const StudyOptions& options,
                                        const dataset::Columns& columns,
                                        std::span<const RowIndex> rows) {
  std::vector<features::VariableValues> inputs;
  for (const table::Column* input : columns) {
    if (input->type == table::ColumnType::number && input->role != table::ColumnRole::coordinate)
      inputs.push_back(features::VariableValues::from_column(
          *input, features::FeatureEncoder::fit(*input, rows), rows));
  }
  const features::ZScores z_scores(inputs);

  const ml::Outliers detected =
      ml::Outliers::detect(z_scores.get_imputed_values(), options.outlier_fraction,
                           Random(options.seed).derive_stream("outliers"));
  std::vector<RowIndex> outliers = gather(rows, gather(z_scores.samples, detected.flagged));
  std::ranges::sort(outliers);
  return outliers;
}

void remove_sorted_rows(std::vector<RowIndex>& rows, std::span<const RowIndex> outliers) {
  std::erase_if(rows, [&](RowIndex row) { return std::ranges::binary_search(outliers, row); });
}

void require_target_variation(const AnalysisSpec& spec, const model_selection::LearningTask& task,
                              std::span<const RowIndex> training_rows) {
  const std::vector<double> observed = task.get_targets(training_rows);
  const auto class_count =
      std::ranges::count_if(task.classes.priors, [](double prior) { return prior > 0; });
  if (std::ssize(std::set(observed.begin(), observed.end())) >=
      std::max<std::ptrdiff_t>(class_count, 2))
    return;
  throw InsufficientDataError(
      "Without its outliers, {} has {} to train on. Leave out --outliers remove.",
      spec.target().name,
      task.task_type() == ml::TaskType::classification ? "a class with no rows" : "only one value");
}

Diagnostic describe_removed_outliers(const StudyConfig& config,
                                     std::span<const RowIndex> outliers) {
  if (outliers.empty()) {
    return make_diagnostic(
        {"no_outliers_removed",
         "No training row was removed as an outlier. Finding any needs {min_row_count} rows, and "
         "an input of numbers that stands out in some."},
        {{"min_row_count", ml::Outliers::min_sample_count}});
  }
  const auto format_file_row = [&](RowIndex row) {
    return std::to_string(config.table().file_rows[row]);
  };
  return make_diagnostic(
      {"outliers_removed",
       "Removed from training, and from the saved model, as outliers in their inputs (one-class "
       "SVM, ν = {fraction}): {rows}. Each fold removed its own, and no row was removed from those "
       "that cross-validation or testing scores. In the file they are: {file_rows}."},
      {{"fraction", fmt::format("{:g}", config.options.outlier_fraction)},
       {"rows", format_count(outliers.size(), "row")},
       {"file_rows", join(map_to_vector(outliers, format_file_row))}});
}

}  // namespace

Diagnostic remove_training_outliers(const AnalysisSpec& spec,
                                    const model_selection::LearningTask& task, AnalysisRows& rows) {
  std::vector<RowIndex> outliers;
  parallel_for(rows.folds.size() + 1, [&](std::size_t task_index) {
    std::vector<RowIndex>& training_rows =
        task_index == 0 ? rows.split.train : rows.folds[task_index - 1].train;
    const std::vector<RowIndex> detected =
        find_outlier_rows(spec.config.options, task.features, training_rows);
    remove_sorted_rows(training_rows, detected);
    if (task_index == 0) outliers = detected;
  });
  remove_sorted_rows(rows.all, outliers);
  require_target_variation(spec, task, rows.split.train);
  return describe_removed_outliers(spec.config, outliers);
}

}  // namespace thalweg::study
