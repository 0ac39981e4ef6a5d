#include "analyses/study/report/sections/grading_section.hpp"

#include <fmt/core.h>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/grading_figures.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_plotted_partitions = 8;

const char* get_grading_heading(const Grading& grading) {
  return grading.grades.names.empty() && grading.sets.empty() ? "Against the limit"
                                                              : "Grades and ranks";
}

std::string describe_grades(const water::GradeScale& grades) {
  if (grades.names.empty()) return {};
  const auto thresholds = map_to_vector(
      grades.thresholds, [](double threshold) { return fmt::format("{}", threshold); });
  return fmt::format(
      "The grades are {}, which break at {}. Accuracy is the share of samples in the "
      "right one, and kappa is 0 for chance. ",
      document::format_list(grades.names), document::format_list(thresholds));
}

document::TableBlock make_partition_score_table(const Analysis& analysis,
                                                std::span<const std::string> partitions) {
  const auto& [grades, limit, sets] = analysis.grading;
  std::vector<MetricColumn> metrics = make_metric_columns({"r", "nse", "rmse"});
  if (!grades.names.empty()) metrics.append_range(make_metric_columns({"accuracy", "kappa"}));
  if (limit) metrics.push_back(make_metric_column("accuracy_ratio"));
  document::TableBlock table{
      .caption = "The chosen model’s scores on each set of samples. r is Pearson’s.",
      .columns = {"Samples", "n"},
      .note = describe_grades(grades)};
  table.columns.append_range(map_to_vector(metrics, &MetricColumn::title));
  if (limit) {
    table.columns.emplace_back("Breaches");
    table.note += fmt::format(
        "The limit allows {}. The accuracy ratio is 1 where the worst estimates are just the "
        "breaches, and 0 for chance.",
        describe_limit(analysis));
  }
  for (const std::string& partition : partitions) {
    const std::vector<Sample> samples = get_partition_samples(analysis, partition);
    std::vector<std::string> cells{format_partition_title(partition),
                                   std::to_string(samples.size())};
    cells.append_range(
        format_score_cells(analysis, metrics, get_best_trial(analysis).scores, partition));
    const LimitEvaluation& evaluation = get_evaluation(get_best_trial(analysis), partition).limit;
    if (limit) cells.push_back(std::to_string(evaluation.exceedances.positive_count));
    table.rows.push_back({std::move(cells)});
  }
  return table;
}

document::TableBlock make_enrichment_table(const Analysis& analysis,
                                           std::span<const std::string> partitions) {
  document::TableBlock table{
      .caption =
          "Where each set lies among the chosen model’s estimates. A positive score "
          "puts it among the high ones.",
      .columns = {"Set", "Samples", "In the set", "Others", "Score", "p"},
      .text_column_count = 2,
      .note =
          "p is the share of random orders whose score is as far from 0, after allowing for "
          "how much consecutive samples resemble each other. A set made from one of the "
          "model’s inputs shows how the model uses it, not how the water behaves."};
  const Trial& best_trial = get_best_trial(analysis);
  for (const std::size_t set_index : make_indices(analysis.grading.sets.size())) {
    const SampleSet& set = analysis.grading.sets[set_index];
    for (const std::string& partition : partitions) {
      const RankingCurve& curve = get_evaluation(best_trial, partition).enrichments.at(set_index);
      table.rows.push_back(
          {{set.name, format_partition_title(partition),
            document::format_fixed(curve.member_count, 0),
            document::format_fixed(curve.non_member_count, 0),
            document::format_fixed(curve.score, 3),
            document::format_fixed(
                ml::get_score_value(best_trial.scores, partition, "enrichment_p:" + set.name),
                4)}});
    }
  }
  return table;
}

}  // namespace

document::Blocks make_grading_section(const Result& result, const Analysis& analysis) {
  const Grading& grading = analysis.grading;
  const bool is_graded = !grading.grades.names.empty() || grading.limit || !grading.sets.empty();
  std::vector<std::string> partitions = list_holdout_partitions(analysis),
                           plotted_partitions = partitions;
  if (has_classes(analysis) || (!is_graded && partitions.size() < 2)) return {};
  if (plotted_partitions.empty()) plotted_partitions.emplace_back(get_primary_partition(analysis));
  if (analysis.fold_count > 0 || partitions.empty())
    partitions.insert(partitions.begin(), analysis.fold_count > 0 ? "cv" : "train");
  document::Blocks blocks{
      document::Heading{is_graded ? get_grading_heading(grading) : "Each set of held-out samples"},
      make_partition_score_table(analysis, partitions)};
  if (plotted_partitions.size() > max_plotted_partitions) {
    plotted_partitions.resize(max_plotted_partitions);
    blocks.emplace_back(document::Paragraph{
        fmt::format("The first {} sets are drawn.", plotted_partitions.size())});
  }
  const GradingFigures figures{result, analysis, plotted_partitions};
  blocks.append_range(
      document::Blocks{figures.make_scatter_plots(), figures.make_confusion_matrices(),
                       figures.make_accuracy_profiles(), figures.make_calibration_curves(),
                       make_enrichment_table(analysis, partitions)});
  for (const std::size_t set_index : make_indices(grading.sets.size()))
    blocks.emplace_back(figures.make_enrichment_plots(set_index));
  return blocks;
}

}  // namespace thalweg::study
