#include "analyses/study/run/data_description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/run/excluded_inputs.hpp"
#include "analyses/study/run/statistics_table.hpp"
#include "analyses/study/run/trial_details.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "base/text.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

// Returns the notes of `column`, and one on how its censored and missing cells were encoded.
std::vector<Diagnostic> describe_substitutions(const AnalysisPlan& plan,
                                               const table::Column& column,
                                               const features::FeatureEncoder& encoder) {
  std::size_t missing_count = 0, above_limit_count = 0, below_limit_count = 0, no_limit_count = 0,
              unusable_count = 0;
  const std::vector<RowIndex> rows = plan.get_all_rows();
  const std::vector<double> values = encoder.encode(column, rows);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Measurement cell = column.get_measurement(rows[i]);
    if (cell.is_missing())
      ++missing_count;
    else if (std::isnan(values[i]))
      ++unusable_count;
    else if (cell.is_above_limit())
      ++above_limit_count;
    else if (cell.is_censored())
      ++(std::isnan(cell.limit()) ? no_limit_count : below_limit_count);
  }
  std::vector<std::string> clauses;
  const auto add_clause = [&](std::size_t count, std::string_view noun,
                              std::string_view treatment) {
    if (count > 0) clauses.push_back(format_count(count, noun) + std::string(treatment));
  };
  if (&column == &plan.target && plan.task.uses_censored_likelihood) {
    add_clause(
        std::exchange(below_limit_count, 0) + std::exchange(no_limit_count, 0) +
            std::exchange(above_limit_count, 0),
        "result",
        " beyond a limit fitted as intervals, by a censored likelihood, and scored by the distance "
        "from the interval");
  }
  add_clause(below_limit_count, "non-detect", " taken as half the limit");
  add_clause(no_limit_count, "non-detect",
             fmt::format(" with no stated limit taken as {:g}, half the least training value",
                         encoder.default_substitute));
  add_clause(above_limit_count, "result", " above a limit taken as that limit");
  add_clause(unusable_count, encoder.is_category ? "value" : "non-detect",
             encoder.is_category ? " not seen in training taken as missing"
                                 : " with no usable limit taken as missing");
  add_clause(missing_count, "gap", "");
  std::vector<Diagnostic> notes = column.notes;
  if (!clauses.empty())
    notes.push_back(
        make_diagnostic({"cells_substituted", "{column}: {substitutions}."},
                        {{"column", dataset::get_display_name(plan.config.table(), column)},
                         {"substitutions", join(clauses, "; ")}}));
  return notes;
}

// Returns the first numeric coordinate column whose name contains one of `keywords`, or null.
const table::Column* find_coordinate_column(const table::Table& table,
                                            std::initializer_list<std::string_view> keywords) {
  const auto match = std::ranges::find_if(table.columns, [&](const table::Column& column) {
    const auto is_in_name = [&](std::string_view keyword) {
      return normalize_name(column.name).contains(keyword);
    };
    return column.role == table::ColumnRole::coordinate &&
           column.type == table::ColumnType::number && std::ranges::any_of(keywords, is_in_name);
  });
  return match == table.columns.end() ? nullptr : &*match;
}

std::vector<Sample> make_samples(const AnalysisPlan& plan) {
  const dataset::Dataset& dataset = plan.config.dataset;
  const table::Column* time = dataset.table.find_time_column();
  const table::Column *longitude =
                          find_coordinate_column(dataset.table, {"lon", "lng", "经度", "경도"}),
                      *latitude = find_coordinate_column(dataset.table, {"lat", "纬度", "위도"});
  std::vector<RowIndex> holdout_rows = plan.split.holdout;
  std::ranges::sort(holdout_rows);
  const std::vector<RowIndex> rows = plan.get_all_rows();
  const std::vector<double> observed = plan.task.get_targets(rows);
  return map_to_vector(make_indices(rows.size()), [&](std::size_t i) {
    const RowIndex row = rows[i];
    return Sample{.file_row = dataset.table.file_rows[row],
                  .time = time != nullptr ? time->values[row] : missing_value,
                  .station = dataset.stations.get_name(row),
                  .is_test = std::ranges::binary_search(holdout_rows, row),
                  .is_censored = plan.target.get_measurement(row).is_censored(),
                  .observed = observed[i],
                  .longitude = longitude != nullptr ? longitude->values[row] : missing_value,
                  .latitude = latitude != nullptr ? latitude->values[row] : missing_value};
  });
}

SampledMeasurements sample_measurements(const AnalysisPlan& plan,
                                        const model_selection::Fold& outer_fold) {
  constexpr std::size_t max_sample_count = 3000, max_value_count = 200'000;
  const std::vector<RowIndex> all_rows = plan.get_all_rows();
  const std::size_t feature_count = plan.features.columns.size();
  SampledMeasurements measurements;
  measurements.sample_indices.append_range(subsample(
      all_rows.size(), std::min(max_sample_count, max_value_count / (feature_count + 1))));
  const std::vector<RowIndex> rows = gather(all_rows, measurements.sample_indices);
  const auto add_column = [&](const table::Column& column,
                              const features::FeatureEncoder& encoder) {
    measurements.values.push_back(encoder.encode(column, rows));
    measurements.censored_indices.push_back(find_censored_indices(column, rows));
  };
  add_column(plan.target, features::FeatureEncoder::fit(plan.target, plan.split.train));
  for (const std::size_t feature : make_indices(feature_count))
    add_column(*plan.features.columns[feature], outer_fold.encoder(feature));
  return measurements;
}

std::vector<Diagnostic> describe_preprocessing(const AnalysisPlan& plan,
                                               const model_selection::Fold& outer_fold) {
  const features::PreprocessingOptions& preprocessing = plan.task.preprocessing;
  const auto has_missing = [&](const double* values) {
    return stats::drop_missing({values, plan.split.train.size()}).size() < plan.split.train.size();
  };
  const std::vector<RowIndex> all_features = make_indices(plan.features.columns.size());
  std::vector<Diagnostic> notes;
  if (preprocessing.impute != "none") {
    notes.push_back(make_diagnostic(
        {"gaps_imputed",
         "Gaps took the {statistic} of each fold's training rows, or the commonest category."},
        {{"statistic", preprocessing.impute}}));
  } else if (std::ranges::any_of(
                 outer_fold.get_training_features({all_features.begin(), all_features.end()})
                     .columns,
                 has_missing)) {
    notes.push_back(
        make_diagnostic({"gaps_left_to_learners",
                         "The blend and the linear model estimate a missing input from the "
                         "sample's other inputs. CatBoost, HistGBRT, LightGBM and XGBoost learn "
                         "where it goes, and other learners give it the training mean."}));
  }
  if (preprocessing.encode == "label")
    notes.push_back(make_diagnostic(
        {"categories_label_encoded", "Categories became numbers, in alphabetical order."}));
  if (preprocessing.scale != "none") {
    notes.push_back(make_diagnostic(
        {"inputs_scaled", "Inputs were scaled to {scale} in each fold's training rows."},
        {{"scale",
          preprocessing.scale == "z" ? "a mean of 0 and an SD of 1" : "run from 0 to 1"}}));
  }
  if (plan.task.has_log_target()) {
    notes.push_back(make_diagnostic(
        {"target_log_transformed",
         "Models fitted the log of {target}, with 0 taken as half the least positive value. Their "
         "predictions were turned back with Duan's smearing factor."},
        {{"target", plan.task.target_encoder.name}}));
  }
  return notes;
}

}  // namespace

Analysis describe_data(const AnalysisPlan& plan, const model_selection::Fold& outer_fold) {
  Analysis analysis{.group = plan.group,
                    .split = plan.split_spec.to_string(),
                    .fold_count = plan.folds.size(),
                    .excluded_columns = plan.features.excluded_columns,
                    .input_sets = plan.features.sets,
                    .samples = make_samples(plan),
                    .notes = plan.notes,
                    .preprocessing = plan.task.preprocessing,
                    .uses_censored_likelihood = plan.task.uses_censored_likelihood,
                    .removed_outlier_count = plan.rows_with_outliers.size() - plan.rows.size(),
                    .budget_notes = plan.budget.notes,
                    .row_filters = plan.config.options.where,
                    .excluded_inputs = find_important_excluded_inputs(plan),
                    .is_repeat = plan.split_spec.repeat > 0};
  if (&plan.split_spec == &plan.config.split_specs.front())
    analysis.measurements = sample_measurements(plan, outer_fold);
  describe_variables(plan, outer_fold, analysis);
  const model_selection::ClassificationTask& classes = plan.task.classes;
  if (plan.task.task_type() == ml::TaskType::classification) {
    analysis.classes = {classes.names,
                        plan.target_spec.thresholds,
                        classes.positive_class,
                        classes.get_rule_name(),
                        classes.get_other_rule_names(),
                        classes.sensitivity.value_or(missing_value)};
  }
  analysis.notes.append_range(
      plan.task.task_type() == ml::TaskType::classification
          ? plan.target.notes
          : describe_substitutions(plan, plan.target, plan.task.target_encoder));
  for (std::size_t feature = 0; feature < plan.features.columns.size(); ++feature) {
    const table::Column& column = *plan.features.columns[feature];

    analysis.notes.append_range(describe_substitutions(plan, column, outer_fold.encoder(feature)));
  }
  analysis.notes.append_range(describe_preprocessing(plan, outer_fold));
  for (const model_selection::HoldoutPartition& partition : plan.partitions) {
    if (partition.name != "test") analysis.external_test_names.push_back(partition.name);
  }
  return analysis;
}

}  // namespace thalweg::study
