#include "analyses/study/report/queries/runs.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/report/display_names.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "ml/metrics/regression_metrics.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_shown_analyses = 12;

std::string get_split_rule(const Analysis& analysis) {
  return analysis.is_repeat ? analysis.split.substr(0, analysis.split.rfind('#')) : analysis.split;
}

stats::Moments compute_repeat_moments(const RepeatedAnalysis& run, const AnalysisMetric& measure) {
  return stats::Moments::compute(
      map_to_vector(run.repeats, [&](const Analysis* analysis) { return measure(*analysis); }));
}

}  // namespace

double RepeatedAnalysis::compute_mean(const AnalysisMetric& measure) const {
  return compute_repeat_moments(*this, measure).mean;
}

std::string RepeatedAnalysis::format_mean_and_sd(const AnalysisMetric& measure,
                                                 int decimals) const {
  const auto [mean, sum_squared_deviations] = compute_repeat_moments(*this, measure);
  if (repeats.size() == 1 || !std::isfinite(mean)) return document::format_fixed(mean, decimals);
  return document::format_fixed(mean, decimals) + " ± " +
         document::format_fixed(std::sqrt(sum_squared_deviations / (repeats.size() - 1)), decimals);
}

bool has_repeats(const std::vector<RepeatedAnalysis>& runs) {
  return std::ranges::any_of(runs,
                             [](const RepeatedAnalysis& run) { return run.repeats.size() > 1; });
}

std::vector<RepeatedAnalysis> group_repeats(const Result& result) {
  std::vector<RepeatedAnalysis> runs;
  for (const Analysis& analysis : result.analyses) {
    const std::string split = get_split_rule(analysis);
    if (runs.empty() || std::tie(runs.back().target, runs.back().group, runs.back().split) !=
                            std::tie(analysis.target.name, analysis.group, split)) {
      runs.push_back({analysis.target.name, analysis.group, split});
    }
    runs.back().repeats.push_back(&analysis);
  }
  return runs;
}

std::vector<const Analysis*> select_shown_analyses(const Result& result) {
  std::vector<RepeatedAnalysis> runs = group_repeats(result);
  const std::vector<std::string> splits = get_unique_values(runs, &RepeatedAnalysis::split);
  std::ranges::stable_sort(runs, std::greater{}, [&](const RepeatedAnalysis& run) {
    return std::tuple(splits.end() - std::ranges::find(splits, run.split),
                      run.first().samples.size());
  });
  std::vector<const Analysis*> shown =
      map_to_vector(runs, [](const RepeatedAnalysis& run) { return &run.first(); });
  truncate_to(shown, max_shown_analyses);
  std::ranges::sort(shown);
  return shown;
}

std::vector<std::vector<RepeatedAnalysis>> group_by_task_type(
    const std::vector<RepeatedAnalysis>& runs) {
  const auto is_classification = [](const RepeatedAnalysis& run) {
    return has_classes(run.first());
  };
  return map_to_vector(get_unique_values(runs, is_classification), [&](bool has_class_target) {
    return filter_to_vector(runs, [&](const RepeatedAnalysis& run) {
      return is_classification(run) == has_class_target;
    });
  });
}

double get_primary_fit(const Analysis& analysis) {
  return get_assessment(analysis, get_primary_partition(analysis)).fit;
}

double get_primary_skill(const Analysis& analysis) {
  const Skill* skill = find_naive_skill(analysis, get_primary_partition(analysis));
  return skill == nullptr ? missing_value : skill->value;
}

}  // namespace thalweg::study
