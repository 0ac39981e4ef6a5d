#include "analyses/study/report/workbook/workbook.hpp"

#include <fmt/core.h>

#include <array>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/workbook/tables.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

// More rows would slow down large studies, and predictions.csv already has them.
constexpr std::size_t max_workbook_predictions = 20'000;

struct SheetSpec {
  const char* name;
  void (*add_rows)(const AnalysisRowWriter&);
  const char* caption;
};

constexpr std::array sheet_specs{
    SheetSpec{"Statistics", add_statistics,
              "The target and each numeric input, in each part. A censored result, which is a "
              "non-detect or over range, counts at its stand-in value."},
    SheetSpec{"Breakdown", add_breakdown, "The same, for each value of the --summarise-by column."},
    SheetSpec{"Class counts", add_breakdown_classes,
              "Samples in each class, for each value of the --summarise-by column."},
    SheetSpec{"Input sets", add_input_sets, "The inputs that each numbered set starts from."},
    SheetSpec{
        "Scores", add_scores,
        "Every model that was fitted, with the chosen one in bold. Training scores are "
        "optimistic. PBIAS is positive where the estimates are too high, which is the opposite "
        "of Moriasi’s sign. Shares are fractions unless marked %. A blank is a score that does "
        "not exist."},
    SheetSpec{
        "Skill", add_skills,
        "1 − the chosen model’s RMSE or log loss / this model’s. The two cannot be told apart "
        "where the interval, from a bootstrap, includes 0."},
    SheetSpec{"Stations", add_station_scores, "The chosen model at each station."},
    SheetSpec{
        "Rules", add_rule_scores,
        "Each learner under each rule for deciding on a class, the study’s own first. Flagged is "
        "the share of samples put in the class of concern."},
    SheetSpec{"Class scores", add_class_scores, "The same for each class, against the rest."},
    SheetSpec{"Confusion", add_confusion, "Counts of samples, by observed and predicted class."},
    SheetSpec{"Grades", add_grade_scores,
              "How well each learner’s estimates grade and rank the samples."},
    SheetSpec{"Grade confusion", add_grade_confusion,
              "The chosen model’s counts of samples, by observed and predicted grade."},
    SheetSpec{"Selectors", add_selections,
              "Each selector’s ranking of the inputs, on the training rows. The score is F, mutual "
              "information in nats, or for recursive elimination a share of the forest’s gain."},
    SheetSpec{
        "Tuning", add_tuning_results,
        "The settings that each learner tried on its best inputs, the best in bold. That one’s "
        "error is optimistic, since it was picked for being low."},
    SheetSpec{
        "Importances", add_importances,
        "Each learner on its best inputs. SHAP values are in the target’s unit, or for classes "
        "in log-odds, and show association, not cause. Permutation importance is the rise in "
        "log loss when the input is shuffled."},
    SheetSpec{"Predictions", add_prediction_rows,
              "The chosen model’s. Where the target is censored, Observed is its stand-in. "
              "predictions.csv has the other learners’."}};

std::size_t count_best_predictions(const Result& result) {
  std::size_t count = 0;
  for (const Analysis& analysis : result.analyses) {
    for (const Predictions& predictions : get_best_trial(analysis).predictions)
      count += predictions.sample_indices.size();
  }
  return count;
}

document::Sheet build_sheet(const Result& result, const SheetSpec& spec) {
  document::Sheet sheet(spec.name, spec.caption);
  const bool has_split_column = get_unique_values(result.analyses, &Analysis::split).size() > 1;
  for (const Analysis& analysis : result.analyses)
    spec.add_rows({sheet, result, analysis, has_split_column});
  if (sheet.is_truncated)
    sheet.caption += " It is cut short at Excel’s limit: result.json has it all.";
  return sheet;
}

void add_about_row(document::Sheet& about, std::string_view item, std::string_view text) {
  about.begin_row().add_text("Item", item).add_text("Description", text);
}

document::Sheet make_about_sheet(const Result& result) {
  document::Sheet about("About", "");
  add_about_row(about, "Data",
                fmt::format("{}, checksum {}", get_source_file_name(result), result.checksum));
  add_about_row(
      about, "Study",
      fmt::format("Thalweg {}, seed {}, split {}. report.html says how far to trust it.",
                  THALWEG_VERSION, result.seed,
                  document::format_list(get_unique_values(result.analyses, &Analysis::split))));
  return about;
}

}  // namespace

document::Sheet& AnalysisRowWriter::begin_row(bool is_bold) const {
  sheet.begin_row(is_bold)
      .add_text("Target", analysis.target.name)
      .add_text("Group", analysis.group);
  return sheet.add_text("Split", has_split_column ? analysis.split : "");
}

document::Sheet& AnalysisRowWriter::begin_row(const Trial& trial, bool is_bold) const {
  begin_row(is_bold).add_text("Model", get_learner_title(result, trial));
  sheet.add_text("Selector", trial.selector.empty() ? "" : get_selector_title(trial.selector));
  const bool has_input_set_column = trial.input_set > 0 && analysis.input_sets.size() > 1;
  return sheet.add_number("Input set", has_input_set_column ? trial.input_set : missing_value);
}

std::string write_results_xlsx(const Result& result) {
  std::vector<document::Sheet> sheets{make_about_sheet(result)};
  for (const SheetSpec& spec : sheet_specs) {
    if (spec.add_rows == add_prediction_rows &&
        count_best_predictions(result) > max_workbook_predictions) {
      add_about_row(sheets.front(), spec.name, "Too many for this workbook: see predictions.csv.");
    } else if (document::Sheet sheet = build_sheet(result, spec); !sheet.rows.empty()) {
      add_about_row(sheets.front(), sheet.name, sheet.caption);
      sheets.push_back(std::move(sheet));
    }
  }
  return document::write_xlsx(sheets);
}

}  // namespace thalweg::study
