#include "analyses/study/report/sections/class_score_tables.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/sections/score_tables.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

document::TableBlock make_scores_by_rule_table(const Result& result, const Analysis& analysis,
                                               const std::vector<MetricColumn>& metrics,
                                               std::string_view caption) {
  document::TableBlock table{
      .caption = fmt::format("{} of each model under each rule, on {}.", caption,
                             format_partition_phrase(get_primary_partition(analysis))),
      .columns = {"Rule", "Model"},
      .text_column_count = 2};
  table.columns.append_range(map_to_vector(metrics, &MetricColumn::title));
  const std::vector<const Trial*> best_trials = list_best_trials(analysis);
  for (const std::size_t rule : make_indices(count_rules(analysis.classes))) {
    for (const Trial* trial : best_trials) {
      std::vector<std::string> cells{
          trial == best_trials.front() ? format_rule_title(analysis.classes, rule) : "",
          get_learner_title(result, *trial)};
      cells.append_range(format_score_cells(analysis, metrics, trial->scores,
                                            get_primary_partition(analysis),
                                            get_decision_key(analysis.classes, rule)));
      table.rows.push_back(make_trial_row(analysis, *trial, std::move(cells)));
    }
  }
  return table;
}

}  // namespace

document::TableBlock make_rule_table(const Analysis& analysis) {
  const ClassificationInfo& classes = analysis.classes;
  const std::string positive_class = format_class_name(analysis, classes.positive_class);
  document::TableBlock table{
      .caption = fmt::format(
          "The chosen model’s search for the {} ones among {}. The study’s rule is in bold.",
          positive_class, format_partition_phrase(get_primary_partition(analysis))),
      .columns = {"Rule", "Flagged", "Of all", "Found", "Of the " + positive_class, "Missed",
                  "False alarms", get_metric_title("accuracy")}};
  if (!std::isnan(classes.threshold))
    table.note = fmt::format("A sample is flagged where its probability of being {} reaches {}.",
                             positive_class, document::format_significant(classes.threshold));
  for (const std::size_t rule : make_indices(count_rules(classes))) {
    const ml::DetectionCounts counts =
        get_detections(analysis, get_best_trial(analysis), get_primary_partition(analysis), rule);
    const double accuracy =
        ml::get_score_value(get_best_trial(analysis).scores, get_primary_partition(analysis),
                            "accuracy", get_decision_key(classes, rule));
    table.rows.push_back(
        {{format_rule_title(classes, rule), std::to_string(counts.flagged_count),
          document::format_percent(counts.get_flagged_fraction()),
          std::to_string(counts.true_positive_count),
          document::format_percent(counts.get_sensitivity()),
          std::to_string(counts.get_false_negative_count()),
          std::to_string(counts.get_false_positive_count()), document::format_percent(accuracy)},
         rule == 0 ? document::TableBlock::Emphasis::highlighted
                   : document::TableBlock::Emphasis::none});
  }
  return table;
}

document::TableBlock make_overall_class_table(const Result& result, const Analysis& analysis) {
  const std::string& positive_class = analysis.classes.names[analysis.classes.positive_class];
  std::vector<MetricColumn> metrics = make_metric_columns({"accuracy", "kappa", "mcc", "flagged"});
  metrics.push_back({"sensitivity:" + positive_class, "Found"});
  return make_scores_by_rule_table(result, analysis, metrics, "The overall scores");
}

document::TableBlock make_per_class_table(const Result& result, const Analysis& analysis) {
  std::vector<MetricColumn> metrics;
  std::vector<document::TableBlock::ColumnGroup> spans{{"", 2}};
  for (const std::string& name : analysis.classes.names) {
    metrics.append_range(list_class_metrics(name));
    spans.push_back({name, 3});
  }
  document::TableBlock table =
      make_scores_by_rule_table(result, analysis, metrics, "The per-class scores");
  table.column_groups = std::move(spans);
  return table;
}

document::BulletList list_class_score_definitions() {
  return {
      "Scores for classes",
      {"Log loss is the mean of −ln(the probability given to the true class). Lower is better.",
       "The Brier score is the mean squared error of the probabilities. Lower is better.",
       "A class’s AUC is the chance that one of its samples is ranked above one of the rest.",
       "The overall AUC is the mean of the classes’.",
       "To weigh the classes equally, each probability is divided by its class’s training share.",
       "Sensitivity is the share of a class that is found. “Found” is the class of concern’s.",
       "Precision is the share of those put in a class that belong there.",
       "F1 is the harmonic mean of precision and sensitivity.",
       "“Flagged” is the share of all samples put in the class of concern.",
       "Accuracy is the share of samples put in the right class.",
       "Cohen’s kappa and MCC (Matthews’ correlation) are 0 for chance, and 1 for no mistakes.",
       "Skill is 1 − the chosen model’s log loss / another’s. Its interval is from a bootstrap.",
       "A dash is a score that does not exist, such as the sensitivity to an absent class."}};
}

}  // namespace thalweg::study
