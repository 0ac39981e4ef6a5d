#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/workbook/tables.hpp"
#include "analyses/study/result_queries.hpp"

namespace thalweg::study {
namespace {

std::vector<MetricColumn> list_grading_metrics(const Grading& grading) {
  std::vector<MetricColumn> metrics;
  if (!grading.grades.names.empty()) metrics = make_metric_columns({"accuracy", "kappa", "mcc"});
  if (grading.limit) metrics.push_back(make_metric_column("accuracy_ratio"));
  for (const SampleSet& set : grading.sets) {
    metrics.push_back(make_metric_column("enrichment:" + set.name, " of " + set.name));
    metrics.push_back(make_metric_column("enrichment_p:" + set.name, " for " + set.name));
  }
  for (const std::string& name : grading.grades.names) {
    metrics.push_back(make_metric_column("precision:" + name, " for " + name));
    metrics.push_back(make_metric_column("sensitivity:" + name, " to " + name));
    metrics.push_back(make_metric_column("f1:" + name, " for " + name));
  }
  return metrics;
}

}  // namespace

void add_grade_scores(const AnalysisRowWriter& writer) {
  const std::vector<MetricColumn> metrics = list_grading_metrics(writer.analysis.grading);
  if (metrics.empty()) return;
  for (const Trial* trial : list_best_trials(writer.analysis)) {
    for (const Predictions& predictions : trial->predictions) {
      writer.begin_row(*trial, is_best_trial(writer.analysis, *trial));
      add_score_cells(
          writer.sheet.add_text("Part", format_partition_title(predictions.partition)).freeze(),
          metrics, trial->scores, predictions.partition);
    }
  }
}

void add_grade_confusion(const AnalysisRowWriter& writer) {
  const water::GradeScale& grades = writer.analysis.grading.grades;
  if (grades.names.empty()) return;
  for (const PartitionEvaluation& evaluation :
       get_best_trial(writer.analysis).evaluation.partitions) {
    add_confusion_rows(evaluation.confusion_matrices.front(), grades.names, evaluation.partition,
                       [&]() -> document::Sheet& { return writer.begin_row(); });
  }
}

}  // namespace thalweg::study
