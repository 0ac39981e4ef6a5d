#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/workbook/tables.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

std::vector<MetricColumn> list_rule_metrics() {
  return make_metric_columns({"accuracy", "kappa", "mcc", "flagged"});
}

std::vector<MetricColumn> list_workbook_metrics(const Analysis& analysis) {
  if (has_classes(analysis)) {
    std::vector<MetricColumn> metrics = make_metric_columns({"log_loss", "brier", "auc"});
    metrics.append_range(list_rule_metrics());
    return metrics;
  }
  std::vector<MetricColumn> metrics = make_metric_columns(
      {"r", "nse", "rmse", "mae", "mse", "pbias", "cvrmse", "kge", "coverage", "interval_score"});
  for (MetricColumn& metric : metrics) {
    if (metric.name == "nse")
      metric.title = document::append_unit(metric.title, get_metric_title("r2"));
    if (metric.unit == ml::MetricUnit::percent) metric.title += " (%)";
    if (metric.unit == ml::MetricUnit::target) metric.decimals = get_error_decimals(analysis);
    if (metric.unit == ml::MetricUnit::squared_target)
      metric.decimals = document::choose_decimals(
          get_primary_score(analysis, get_best_trial(analysis), metric.name));
  }
  return metrics;
}

std::vector<std::string> list_partitions(const Analysis& analysis) {
  std::vector<std::string> partitions{"train"};
  if (analysis.fold_count > 0) partitions.emplace_back("cv");
  partitions.append_range(list_holdout_partitions(analysis));
  return partitions;
}

// Calls `add_rows(trial, rule, begin_row)` for each learner's best trial under each decision rule.
// `begin_row` starts a row for that trial and rule.
void for_each_rule(const AnalysisRowWriter& writer, const auto& add_rows) {
  if (!has_classes(writer.analysis)) return;
  for (const std::size_t rule : make_indices(count_rules(writer.analysis.classes))) {
    for (const Trial* trial : list_best_trials(writer.analysis)) {
      add_rows(*trial, rule, [&]() -> document::Sheet& {
        return writer.begin_row(*trial, rule == 0 && is_best_trial(writer.analysis, *trial))
            .add_text("Rule", format_rule_title(writer.analysis.classes, rule));
      });
    }
  }
}

}  // namespace

void add_score_cells(document::Sheet& sheet, const std::vector<MetricColumn>& metrics,
                     std::span<const ml::Score> scores, std::string_view partition,
                     const std::string& prefix, std::string_view decision) {
  for (const MetricColumn& metric : metrics) {
    sheet.add_number(prefix + metric.title,
                     ml::get_score_value(scores, partition, metric.name, decision),
                     metric.decimals);
  }
}

void add_confusion_rows(const ml::ConfusionMatrix& counts, const std::vector<std::string>& names,
                        std::string_view partition,
                        const std::function<document::Sheet&()>& begin_row) {
  for (const std::size_t observed : make_indices(names.size())) {
    document::Sheet& sheet = begin_row()
                                 .add_text("Part", format_partition_title(partition))
                                 .add_text("Observed", names[observed])
                                 .freeze();
    for (const std::size_t predicted : make_indices(names.size()))
      sheet.add_number("Predicted " + names[predicted], counts[observed][predicted]);
  }
}

void add_scores(const AnalysisRowWriter& writer) {
  const std::vector<MetricColumn> metrics = list_workbook_metrics(writer.analysis);
  const std::vector<std::string> partitions = list_partitions(writer.analysis);
  for (const Trial& trial : writer.analysis.trials) {
    const bool is_chosen = is_best_trial(writer.analysis, trial);
    writer.begin_row(trial, is_chosen).freeze().add_text("Chosen", is_chosen ? "yes" : "");
    writer.sheet.add_text("Unit", has_classes(writer.analysis) ? "" : writer.analysis.target.unit);
    for (const std::string& partition : partitions)
      add_score_cells(writer.sheet, metrics, trial.scores, partition,
                      format_partition_title(partition) + " ");
  }
}

void add_skills(const AnalysisRowWriter& writer) {
  for (const Comparison& comparison : writer.analysis.comparisons) {
    for (const Skill& skill : comparison.skills) {
      writer.begin_row(writer.analysis.trials.at(skill.trial))
          .add_text("Part", format_partition_title(comparison.partition));
      writer.sheet.freeze().add_number("Skill over it", skill.value, 3);
      writer.sheet.add_number("95% lower", skill.lower, 3).add_number("95% upper", skill.upper, 3);
    }
  }
}

void add_station_scores(const AnalysisRowWriter& writer) {
  const std::vector<MetricColumn> metrics = list_workbook_metrics(writer.analysis);
  for (const auto& [station, sample_count, scores] : get_best_trial(writer.analysis).stations) {
    if (scores.empty()) continue;
    const std::string& partition = scores.front().partition;
    writer.begin_row()
        .add_text("Station", station)
        .add_text("Part", format_partition_title(partition))
        .freeze();
    add_score_cells(writer.sheet.add_number("n", sample_count), metrics, scores, partition);
  }
}

void add_rule_scores(const AnalysisRowWriter& writer) {
  for_each_rule(writer, [&](const Trial& trial, std::size_t rule, const auto& begin_row) {
    begin_row().freeze();
    for (const std::string& partition : list_partitions(writer.analysis)) {
      add_score_cells(writer.sheet, list_rule_metrics(), trial.scores, partition,
                      format_partition_title(partition) + " ",
                      get_decision_key(writer.analysis.classes, rule));
    }
  });
}

void add_class_scores(const AnalysisRowWriter& writer) {
  const ClassificationInfo& classes = writer.analysis.classes;
  for_each_rule(writer, [&](const Trial& trial, std::size_t rule, const auto& begin_row) {
    for (const std::string& name : classes.names) {
      begin_row().add_text("Class", name).freeze();
      const std::vector<MetricColumn> metrics = list_class_metrics(name);
      for (const std::string& partition : list_partitions(writer.analysis)) {
        const std::string prefix = format_partition_title(partition) + " ";
        add_score_cells(writer.sheet, metrics, trial.scores, partition, prefix,
                        get_decision_key(classes, rule));
        add_score_cells(writer.sheet, {make_metric_column("auc:" + name)}, trial.scores, partition,
                        prefix);
      }
    }
  });
}

void add_confusion(const AnalysisRowWriter& writer) {
  const std::vector<std::string>& names = writer.analysis.classes.names;
  const std::string_view partition = get_primary_partition(writer.analysis);
  for_each_rule(writer, [&](const Trial& trial, std::size_t rule, const auto& begin_row) {
    if (get_predictions(trial, partition).sample_indices.empty()) return;
    add_confusion_rows(get_evaluation(trial, partition).confusion_matrices.at(rule), names,
                       partition, begin_row);
  });
}

}  // namespace thalweg::study
