#include "ml/metrics/ranking_metrics.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {

Ranking::Ranking(std::span<const double> scores, const std::vector<bool>& is_member) : steps_(1) {
  std::vector<std::uint32_t> order = make_indices(scores.size());
  std::ranges::sort(order, std::greater(), [&](std::size_t i) { return scores[i]; });
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || scores[order[i]] != scores[order[i - 1]]) steps_.push_back(steps_.back());
    ++(is_member[order[i]] ? steps_.back().member_count : steps_.back().non_member_count);
  }
}

// Equals the fraction of concordant (member, non-member) pairs minus the fraction of discordant
// pairs.
double Ranking::compute_accuracy_ratio() const {
  double doubled_concordant_count = 0;
  for (std::size_t i = 1; i < steps_.size(); ++i) {
    doubled_concordant_count += (steps_[i].non_member_count - steps_[i - 1].non_member_count) *
                                (steps_[i].member_count + steps_[i - 1].member_count);
  }
  return stats::divide_or_nan(doubled_concordant_count,
                              steps_.back().member_count * steps_.back().non_member_count) -
         1;
}

double Ranking::compute_running_score(CumulativeCounts counts) const {
  return stats::divide_or_nan(counts.member_count, steps_.back().member_count) -
         stats::divide_or_nan(counts.non_member_count, steps_.back().non_member_count);
}

double Ranking::compute_enrichment() const {
  return compute_running_score(std::ranges::max(steps_, {}, [&](CumulativeCounts counts) {
    return std::abs(compute_running_score(counts));
  }));
}

EnrichmentNullDistribution::EnrichmentNullDistribution(std::size_t member_count,
                                                       std::size_t non_member_count,
                                                       Random random) {
  if (member_count == 0 || non_member_count == 0) return;
  magnitudes_.resize(member_count + non_member_count <= 1000 ? 9999 : 999);
  for (double& magnitude : magnitudes_) {
    long long score = 0, max_deviation = 0;
    for (std::size_t remaining_count = member_count + non_member_count,
                     remaining_member_count = member_count;
         remaining_count > 0; --remaining_count) {
      const bool is_member = random.uniform_int(remaining_count) < remaining_member_count;
      remaining_member_count -= is_member;
      score += is_member ? static_cast<long long>(non_member_count)
                         : -static_cast<long long>(member_count);
      max_deviation = std::max(max_deviation, std::abs(score));
    }
    magnitude = static_cast<double>(max_deviation) / member_count / non_member_count;
  }
}

double EnrichmentNullDistribution::compute_p_value(double enrichment,
                                                   double variance_inflation) const {
  const double threshold = std::abs(enrichment) / std::sqrt(variance_inflation) - 1e-12;
  const auto extreme_count =
      std::ranges::count_if(magnitudes_, [&](double magnitude) { return magnitude >= threshold; });
  return magnitudes_.empty() ? missing_value : (extreme_count + 1.0) / (magnitudes_.size() + 1);
}

}  // namespace thalweg::ml
