// A run (RepeatedAnalysis) is the set of analyses that differ only in the repeat number of their
// split.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analyses/study/result.hpp"

namespace thalweg::study {

using AnalysisMetric = std::function<double(const Analysis&)>;

struct RepeatedAnalysis {
  std::string target, group, split;  // `split` has no repeat number.
  std::vector<const Analysis*> repeats;

  const Analysis& first() const { return *repeats.front(); }
  // Each applies `measure` to every repeat, and returns the mean, or the mean and standard
  // deviation as text: "0.81 ± 0.02".
  double compute_mean(const AnalysisMetric& measure) const;
  std::string format_mean_and_sd(const AnalysisMetric& measure, int decimals) const;
};

bool has_repeats(const std::vector<RepeatedAnalysis>& runs);
std::vector<RepeatedAnalysis> group_repeats(const Result& result);

// Returns the analyses that the report shows in full: the first repeat of up to 12 runs. Runs are
// prioritized by the order of their splits, then by descending sample count.
std::vector<const Analysis*> select_shown_analyses(const Result& result);

// Separates regression runs from classification runs, which have no metric in common. Returns only
// non-empty groups.
std::vector<std::vector<RepeatedAnalysis>> group_by_task_type(
    const std::vector<RepeatedAnalysis>& runs);

// Each returns the value that the summary uses: within stations for a network, and for skill, over
// the naive baselines.
double get_primary_fit(const Analysis& analysis);
double get_primary_skill(const Analysis& analysis);

}  // namespace thalweg::study
