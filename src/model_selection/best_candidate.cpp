#include "model_selection/best_candidate.hpp"

#include <algorithm>

#include "base/sequence.hpp"
#include "stats/bootstrap.hpp"

namespace thalweg::model_selection {
namespace {

constexpr double min_skill_over_preferred = 0.02;
constexpr std::size_t min_comparison_rows = 20;

// For time-ordered data, compares only the later half of the rows, because early folds say little
// about future error.
bool is_significantly_better(const NestedCvSplits& cv_splits, const CandidateResult& challenger,
                             const CandidateResult& preferred, Random random) {
  const LearningTask& task = cv_splits.outer_fold.task();
  const std::size_t skipped_count = task.is_in_time_order ? cv_splits.cv_rows.size() / 2 : 0;
  const auto compute_recent_losses = [&](const CandidateResult& result) {
    const std::vector<double> all_losses = task.compute_losses(cv_splits.cv_rows, result.cv);
    return std::vector(all_losses.begin() + skipped_count, all_losses.end());
  };
  const std::vector<double> challenger_losses = compute_recent_losses(challenger),
                            preferred_losses = compute_recent_losses(preferred);
  if (challenger_losses.size() < min_comparison_rows) return false;
  const auto blocks =
      stats::assign_time_blocks(std::vector(challenger_losses.size(), missing_value));
  return stats::bootstrap_skill_scores(challenger_losses, {&preferred_losses, 1},
                                       task.error_power(), blocks, random)[0]
             .lower > min_skill_over_preferred;
}

}  // namespace

std::size_t select_best_candidate(const NestedCvSplits& cv_splits,
                                  std::span<const ModelCandidate> candidates,
                                  std::span<const CandidateResult> results,
                                  const std::vector<bool>& is_selectable) {
  const auto get_error = [&](std::size_t i) { return results[i].error; };
  const auto selectable = filter_to_vector(make_indices(candidates.size()),
                                           [&](std::size_t i) { return is_selectable[i]; });
  const auto preferred_candidates = filter_to_vector(selectable, [&](std::size_t i) {
    return candidates[i].search->learner().get_traits().role == ml::LearnerRole::preferred;
  });
  const std::size_t best = std::ranges::min(selectable, {}, get_error);
  if (preferred_candidates.empty() || cv_splits.cv_rows.empty()) return best;
  const std::size_t preferred = std::ranges::min(preferred_candidates, {}, get_error);
  return is_significantly_better(cv_splits, results[best], results[preferred],
                                 candidates[preferred].random)
             ? best
             : preferred;
}

}  // namespace thalweg::model_selection
