#include "analyses/study/report/sections/comparison_section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/comparison_figures.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/sections/class_score_tables.hpp"
#include "analyses/study/report/sections/score_tables.hpp"
#include "analyses/study/report/sections/tuning_section.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

std::string describe_difference(const Skill& skill) {
  if (skill.status == SkillStatus::shown) return "is clearly worse";
  return skill.is_clearly_negative ? "is clearly better" : "cannot be told apart";
}

document::TableBlock make_skill_table(const Result& result, const Analysis& analysis) {
  if (analysis.comparisons.empty()) return {};
  const Comparison& comparison = analysis.comparisons.front();
  document::TableBlock table{
      .caption = fmt::format("The skill of {} over each other model, on {}.",
                             get_learner_title(result, get_best_trial(analysis)),
                             format_partition_phrase(comparison.partition)),
      .columns = {"Other model", "Beside the chosen model, it", "Skill", "95% interval"},
      .text_column_count = 2,
      .note = "A skill of 0.20 means that the " + get_error_name(analysis) +
              " is 20% lower. The intervals are not widened for the number of comparisons."};
  if (is_network(analysis, comparison.partition))
    table.note += " Every station has the same weight. metrics.csv has the pooled skill.";
  std::vector<Skill> skills(std::from_range, get_deciding_skills(analysis, comparison.partition));
  std::ranges::stable_sort(skills, {},
                           [](const Skill& skill) { return std::fmin(skill.value, HUGE_VAL); });
  for (const Skill& skill : skills) {
    table.rows.push_back(
        {{format_trial_label(result, analysis, analysis.trials[skill.trial]) +
              (skill.trial == comparison.best_baseline ? " (the best baseline)" : ""),
          describe_difference(skill), document::format_fixed(skill.value, 2),
          format_skill_interval(skill)}});
  }
  return table;
}

// Timings are the only nondeterministic bytes in a report. Each ends in " ms", so that a comparison
// can locate it.
std::string format_milliseconds(const Trial& trial, double Trial::* seconds) {
  return trial.input_set == 0 ? "–" : document::format_fixed(1000 * (trial.*seconds), 1) + " ms";
}

std::string replace_empty_with_dash(const std::string& text) { return text.empty() ? "–" : text; }

constexpr const char* rating_note =
    "The ratings are those of Moriasi and others (2007), for monthly watershed simulations. ";

constexpr const char* acceptance_criteria_note =
    "The pass marks, R² over 0.8 and CVRMSE under 30%, are those of Moon and others (2022), after "
    "ASHRAE Guideline 14. They are no water regulator’s standard, and do not say that a model "
    "beats "
    "a baseline. The times are of one fit and of predicting the test samples, without selection or "
    "tuning, and vary between runs.";

document::TableBlock make_rating_table(const Result& result, const Analysis& analysis) {
  const std::string_view partition = get_primary_partition(analysis);
  if (partition == "train") return {};
  const std::string& unit = analysis.target.unit;
  document::TableBlock table{
      .caption =
          fmt::format("Pass marks and time taken, on {}{}.", format_partition_phrase(partition),
                      is_network(analysis, partition) ? " of all stations pooled" : ""),
      .columns = {"Model", "Pass marks", get_metric_title("r2"),
                  get_metric_title("cvrmse") + " (%)",
                  document::append_unit(get_metric_title("mse"),
                                        unit.empty() ? "" : unit + ", squared"),
                  "Training", "Test"},
      .text_column_count = 2,
      .note = acceptance_criteria_note};
  const bool has_ratings = analysis.assessment.has_ratings;
  if (has_ratings) {
    table.columns.insert(table.columns.begin() + 1, {"NSE rating", "PBIAS rating"});
    table.text_column_count = 4;
    table.note.insert(0, rating_note);
  }
  for (const Trial* trial : list_best_trials(analysis)) {
    const auto get_score = [&](const char* metric) {
      return get_primary_score(analysis, *trial, metric);
    };
    const Ratings& ratings = trial->evaluation.ratings;
    std::vector<std::string> cells{get_learner_title(result, *trial),
                                   ratings.meets_acceptance_criteria ? "met" : "missed",
                                   document::format_fixed(get_score("nse"), 3),
                                   document::format_fixed(get_score("cvrmse"), 1),
                                   document::format_significant(get_score("mse")),
                                   format_milliseconds(*trial, &Trial::training_seconds),
                                   format_milliseconds(*trial, &Trial::test_seconds)};
    if (has_ratings) {
      cells.insert(cells.begin() + 1,
                   {replace_empty_with_dash(ratings.nse), replace_empty_with_dash(ratings.pbias)});
    }
    table.rows.push_back(make_trial_row(analysis, *trial, std::move(cells)));
  }
  return table;
}

}  // namespace

document::Blocks make_comparison_section(const Result& result, const Analysis& analysis) {
  document::Blocks blocks{document::Heading{"How the models compare"},
                          make_best_trial_table(result, analysis),
                          make_input_set_figure(result, analysis)};
  blocks.append_range(make_comparison_figures(result, analysis));
  if (has_classes(analysis)) {
    blocks.append_range(
        document::Blocks{make_per_class_table(result, analysis),
                         document::CollapsibleSection{"The overall scores under each rule"},
                         make_overall_class_table(result, analysis)});
  } else {
    blocks.append_range(document::Blocks{document::CollapsibleSection{"Pass marks and time taken"},
                                         make_rating_table(result, analysis)});
  }
  blocks.append_range(
      document::Blocks{document::CollapsibleSection{"Which differences between models are clear"},
                       make_skill_table(result, analysis)});
  blocks.append_range(make_tuning_section(result, analysis));
  blocks.append_range(document::Blocks{document::CollapsibleSection{"Every model that was fitted"},
                                       make_trial_table(result, analysis)});
  return blocks;
}

}  // namespace thalweg::study
