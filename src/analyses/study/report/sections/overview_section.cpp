#include "analyses/study/report/sections/overview_section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/queries/runs.hpp"
#include "analyses/study/report/sections/run_comparison.hpp"
#include "analyses/study/report/verdict/study_summary.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "document/ranking_chart.hpp"
#include "ml/learners/registry.hpp"

namespace thalweg::study {
namespace {

std::string format_run_status(const RepeatedAnalysis& run) {
  constexpr std::array status_labels{"untested", "no skill", "not shown", "skill"};
  const auto assessments =
      map_to_vector(run.repeats, [](const Analysis* analysis) { return analysis->assessment; });
  if (std::ranges::any_of(assessments, &Assessment::has_failed_validation))
    return "fails validation";
  if (get_unique_values(assessments, &Assessment::skill_status).size() == 1)
    return status_labels.at(std::to_underlying(assessments.front().skill_status));
  return fmt::format("skill in {} of {}",
                     std::ranges::count(assessments, SkillStatus::shown, &Assessment::skill_status),
                     assessments.size());
}

// Returns a note that defines the table's terms, because the table can be the first thing a reader
// sees.
std::string explain_run_table(const std::vector<RepeatedAnalysis>& runs) {
  const auto has_analysis = [&](const auto& predicate) {
    return std::ranges::any_of(runs, [&](const RepeatedAnalysis& run) {
      return std::ranges::any_of(run.repeats,
                                 [&](const Analysis* analysis) { return predicate(*analysis); });
    });
  };
  const Analysis& first = runs.front().first();
  std::string note = has_classes(first)
                         ? "Log loss is the error of the probabilities. AUC is 0.5 for chance and "
                           "1 for a perfect ranking."
                         : "RMSE is the error with large misses counted more, in the target’s "
                           "unit. NSE is the share of the variation accounted for.";
  note += " Skill is the share by which the " + get_error_name(first) +
          " is below that of a simple guess: the average, or the previous sample, whichever is "
          "harder to beat. It counts only where its interval lies above zero.";
  if (has_analysis([](const Analysis& analysis) {
        return is_network(analysis, get_primary_partition(analysis));
      }))
    note += " With several stations, NSE and skill are measured within stations.";
  for (const ml::LearnerTraits& traits : ml::list_learner_traits()) {
    const auto is_selected = [&](const Analysis& analysis) {
      return get_best_trial(analysis).model == traits.name;
    };
    if (!traits.short_definition.empty() && has_analysis(is_selected))
      note += fmt::format(" {} is {}.", traits.title, traits.short_definition);
  }
  return note;
}

std::string format_most_selected_model(const Result& result, const RepeatedAnalysis& run) {
  const auto titles = map_to_vector(run.repeats, [&](const Analysis* analysis) {
    return get_learner_title(result, get_best_trial(*analysis));
  });
  const auto count_selections = [&](const std::string& title) {
    return std::ranges::count(titles, title);
  };
  const std::string most_selected = std::ranges::max(titles, {}, count_selections);
  return titles.size() == 1 ? most_selected
                            : fmt::format("{} ({} of {})", most_selected,
                                          count_selections(most_selected), titles.size());
}

document::TableBlock::Row make_run_row(const Result& result, const RepeatedAnalysis& run,
                                       std::vector<std::string> cells) {
  const Analysis& first = run.first();
  const auto get_error = [](const Analysis& analysis) {
    return get_primary_score(analysis, get_best_trial(analysis), get_error_metric(analysis).name);
  };
  const Skill* skill = find_naive_skill(first, get_primary_partition(first));
  cells.append_range(std::array{
      format_most_selected_model(result, run), format_run_status(run),
      std::to_string(get_partition_samples(first, get_primary_partition(first)).size()),
      run.format_mean_and_sd(get_error, get_error_decimals(first)),
      run.format_mean_and_sd(get_primary_fit, 3), run.format_mean_and_sd(get_primary_skill, 2),
      skill == nullptr || run.repeats.size() > 1 ? std::string("–")
                                                 : format_skill_interval(*skill)});
  return {std::move(cells)};
}

document::TableBlock make_run_table(const Result& result,
                                    const std::vector<RepeatedAnalysis>& runs) {
  const Analysis& first = runs.front().first();
  const bool has_groups = !runs.front().group.empty();
  document::TableBlock table{
      .caption = get_primary_partition(first) == "train"
                     ? "The chosen model of each analysis, on the samples that it was fitted to."
                     : "The chosen model of each analysis, on its held-out samples.",
      .columns = {"Target", "Split", "Chosen model", "Finding", "n",
                  std::string(get_error_metric(first).title),
                  std::string(get_fit_metric(first).title), "Skill", "95% interval"},
      .text_column_count = has_groups ? 5U : 4U,
      .note = explain_run_table(runs)};
  if (has_groups) table.columns.insert(table.columns.begin() + 1, "Group");
  if (has_repeats(runs))
    table.note +=
        " Repeated splits give the mean ± the standard deviation. They share samples, so that "
        "spread understates how a new record would differ.";
  for (const RepeatedAnalysis& run : runs) {
    std::vector<std::string> names{document::append_unit(run.target, run.first().target.unit),
                                   run.split};
    if (has_groups) names.insert(names.begin() + 1, run.group);
    table.rows.push_back(make_run_row(result, run, names));
  }
  return table;
}

document::Chart make_group_chart(const std::vector<RepeatedAnalysis>& runs) {
  document::Chart chart{"The chosen model of each group, the worst first, under the first split."};
  if (runs.front().group.empty()) return chart;
  for (const std::string& target : get_unique_values(runs, &RepeatedAnalysis::target)) {
    const auto target_runs = filter_to_vector(runs, [&](const RepeatedAnalysis& run) {
      return run.target == target && run.split == runs.front().split;
    });
    const auto get_scores = [&](const AnalysisMetric& measure) {
      return map_to_vector(target_runs, [&](const RepeatedAnalysis& run) {
        return document::LabeledScore{run.group, run.compute_mean(measure)};
      });
    };
    chart.panels.append_range(document::make_ranking_panels(
        target, std::string(get_fit_metric(runs.front().first()).title),
        get_scores(get_primary_fit)));
    chart.panels.append_range(document::make_ranking_panels(target, "Skill over a simple guess",
                                                            get_scores(get_primary_skill)));
  }
  return chart;
}

document::TableBlock make_skipped_table(const Result& result) {
  document::TableBlock table{.caption = "Not analysed.",
                             .columns = {"Target", "Group", "Split", "Why"},
                             .text_column_count = 4};
  for (const auto& [target, group, split, reason] : result.skipped)
    table.rows.push_back({{target, group, split, reason}});
  return table;
}

}  // namespace

document::Blocks make_overview_section(const Result& result) {
  if (result.analyses.empty()) return {make_skipped_table(result)};
  document::Blocks blocks{make_study_summary(result), document::Heading{"Overview"}};
  document::Blocks details;
  for (const std::vector<RepeatedAnalysis>& runs : group_by_task_type(group_repeats(result))) {
    blocks.append_range(document::Blocks{make_group_chart(runs).to_figure("group_scores"),
                                         make_run_table(result, runs)});
    if (runs.front().group.empty()) details.append_range(make_run_comparison(result, runs));
  }
  blocks.emplace_back(make_skipped_table(result));
  blocks.append_range(details);

  return blocks;
}

}  // namespace thalweg::study
