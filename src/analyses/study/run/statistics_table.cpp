#include "analyses/study/run/statistics_table.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "stats/statistics.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::study {
namespace {

PartitionStatistics compute_partition_statistics(const AnalysisPlan& plan,
                                                 const table::Column& column,
                                                 const features::FeatureEncoder& encoder,
                                                 const features::FeatureEncoder& target_encoder,
                                                 std::string_view partition,
                                                 std::span<const RowIndex> rows) {
  PartitionStatistics summary{.partition = std::string(partition),
                              .count = 0,
                              .censored_count = 0,
                              .maximum = missing_value,
                              .minimum = missing_value};
  std::vector<double> values, targets;
  for (const RowIndex row : rows) {
    const double value = encoder.substitute_censored(column.get_measurement(row));
    if (std::isnan(value)) continue;
    values.push_back(value);
    targets.push_back(target_encoder.is_category
                          ? missing_value
                          : target_encoder.substitute_censored(plan.target.get_measurement(row)));
    summary.censored_count += std::isnan(column.values[row]);
    summary.maximum = std::fmax(summary.maximum, value);
    summary.minimum = std::fmin(summary.minimum, value);
  }
  const stats::Moments moments = stats::Moments::compute(values);
  summary.count = values.size();
  summary.mean = moments.mean;
  summary.sd = values.size() > 1 ? std::sqrt(moments.sum_squared_deviations / (values.size() - 1))
                                 : missing_value;
  summary.cv = moments.mean != 0 ? summary.sd / moments.mean : missing_value;
  summary.correlation = stats::compute_pairwise_correlation(values, targets);
  return summary;
}

Variable describe_variable(const AnalysisPlan& plan, const table::Column& column,
                           const features::FeatureEncoder& encoder,
                           const features::FeatureEncoder& target_encoder) {
  Variable variable{dataset::get_display_name(plan.config.table(), column), column.unit,
                    encoder.categories};
  if (const water::Determinand* determinand = water::identify_parameter(column).determinand)
    variable.determinand = determinand->symbol;
  variable.turnaround =
      turnaround_names[static_cast<std::size_t>(plan.config.get_turnaround(column))];
  if (plan.config.guidelines.contains(&column))
    variable.guideline = plan.config.guidelines.at(&column);
  if (encoder.is_category) return variable;
  variable.summaries.push_back(compute_partition_statistics(plan, column, encoder, target_encoder,
                                                            "train", plan.split.train));
  for (const model_selection::HoldoutPartition& partition : plan.partitions)
    variable.summaries.push_back(compute_partition_statistics(
        plan, column, encoder, target_encoder, partition.name, plan.get_partition_rows(partition)));
  if (!plan.partitions.empty())
    variable.summaries.push_back(compute_partition_statistics(plan, column, encoder, target_encoder,
                                                              "all", plan.get_all_rows()));
  return variable;
}

Breakdown::Group describe_group(const AnalysisPlan& plan, const model_selection::Fold& outer_fold,
                                const features::FeatureEncoder& target_encoder, std::string name,
                                std::span<const RowIndex> rows) {
  const std::vector<double> observed = plan.task.get_targets(rows);
  Breakdown::Group group{std::move(name), rows.size(),
                         map_to_vector(make_indices(plan.target_spec.class_names.size()),
                                       [&](double class_index) -> std::size_t {
                                         return std::ranges::count(observed, class_index);
                                       })};
  const auto add_summary = [&](const table::Column& column,
                               const features::FeatureEncoder& encoder) {
    group.summaries.push_back(compute_partition_statistics(
        plan, column, encoder, target_encoder, "all", encoder.is_category ? rows.first(0) : rows));
  };
  add_summary(plan.target, target_encoder);
  for (std::size_t feature = 0; feature < plan.features.columns.size(); ++feature)
    add_summary(*plan.features.columns[feature], outer_fold.encoder(feature));
  return group;
}

}  // namespace

void describe_variables(const AnalysisPlan& plan, const model_selection::Fold& outer_fold,
                        Analysis& analysis) {
  const features::FeatureEncoder target_encoder =
      plan.task.task_type() == ml::TaskType::classification
          ? features::FeatureEncoder::fit(plan.target, plan.split.train)
          : plan.task.target_encoder;
  analysis.target = describe_variable(plan, plan.target, target_encoder, target_encoder);
  for (std::size_t feature = 0; feature < plan.features.columns.size(); ++feature) {
    analysis.inputs.push_back(describe_variable(plan, *plan.features.columns[feature],
                                                outer_fold.encoder(feature), target_encoder));
  }
  if (plan.config.summarise_by.empty()) return;
  analysis.breakdown.column =
      join(map_to_vector(plan.config.summarise_by, &table::Column::name), " / ");
  const table::RowGroups& groups = plan.config.summary_groups;
  const std::vector<std::vector<RowIndex>> rows_by_group =
      groups.partition_rows(plan.get_all_rows());
  for (std::size_t i = 0; i < rows_by_group.size(); ++i) {
    if (!rows_by_group[i].empty())
      analysis.breakdown.groups.push_back(
          describe_group(plan, outer_fold, target_encoder, groups.names[i], rows_by_group[i]));
  }
}

}  // namespace thalweg::study
