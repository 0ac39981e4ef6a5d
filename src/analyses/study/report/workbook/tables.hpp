// The workbook's tables. Each function adds the rows of one analysis to a sheet shared by all
// analyses.
#pragma once

#include <functional>

#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/result.hpp"
#include "analyses/study/result_queries.hpp"
#include "document/workbook/sheet.hpp"

namespace thalweg::study {

struct AnalysisRowWriter {
  document::Sheet& sheet;
  const Result& result;
  const Analysis& analysis;
  bool has_split_column;

  // Starts a row with the key columns of the analysis, and of `trial` if given.
  document::Sheet& begin_row(bool is_bold = false) const;
  document::Sheet& begin_row(const Trial& trial, bool is_bold = false) const;
};

// Adds one cell per metric, in the column named `prefix` + the metric's title.
void add_score_cells(document::Sheet& sheet, const std::vector<MetricColumn>& metrics,
                     std::span<const ml::Score> scores, std::string_view partition,
                     const std::string& prefix = {}, std::string_view decision = {});
// Adds one row per observed class, calling `begin_row` to start each.
void add_confusion_rows(const ml::ConfusionMatrix& counts, const std::vector<std::string>& names,
                        std::string_view partition,
                        const std::function<document::Sheet&()>& begin_row);

void add_statistics(const AnalysisRowWriter& writer);
void add_breakdown(const AnalysisRowWriter& writer);
void add_breakdown_classes(const AnalysisRowWriter& writer);
void add_input_sets(const AnalysisRowWriter& writer);

void add_scores(const AnalysisRowWriter& writer);
void add_skills(const AnalysisRowWriter& writer);
void add_station_scores(const AnalysisRowWriter& writer);
void add_rule_scores(const AnalysisRowWriter& writer);
void add_class_scores(const AnalysisRowWriter& writer);
void add_confusion(const AnalysisRowWriter& writer);
void add_grade_scores(const AnalysisRowWriter& writer);
void add_grade_confusion(const AnalysisRowWriter& writer);

void add_selections(const AnalysisRowWriter& writer);
void add_tuning_results(const AnalysisRowWriter& writer);
void add_importances(const AnalysisRowWriter& writer);
void add_prediction_rows(const AnalysisRowWriter& writer);

}  // namespace thalweg::study
