// Measures how strongly a ranking concentrates the members of a set at the top. Counts are
// accumulated after each group of tied scores, so the order within a tie has no effect.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/random.hpp"

namespace thalweg::ml {

class Ranking {
 public:
  struct CumulativeCounts {
    double member_count = 0, non_member_count = 0;
  };

  // Ranks by descending score.
  Ranking(std::span<const double> scores, const std::vector<bool>& is_member);

  // Starts with zero counts and ends with the totals.
  const std::vector<CumulativeCounts>& steps() const { return steps_; }

  // Returns the area between the cumulative accuracy profile and the diagonal, as a fraction of its
  // maximum. This and the following metrics are NaN unless there are both members and non-members.
  double compute_accuracy_ratio() const;
  // Returns the cumulative fraction of members minus that of non-members.
  double compute_running_score(CumulativeCounts counts) const;
  // Returns the running score with the largest absolute value.
  double compute_enrichment() const;

 private:
  std::vector<CumulativeCounts> steps_;
};

// The permutation distribution of the absolute enrichment score.
class EnrichmentNullDistribution {
 public:
  EnrichmentNullDistribution(std::size_t member_count, std::size_t non_member_count, Random random);

  // Returns a two-sided p-value that counts the observed ranking as one permutation. The variance
  // of the null distribution is multiplied by `variance_inflation`.
  double compute_p_value(double enrichment, double variance_inflation = 1) const;

 private:
  std::vector<double> magnitudes_;
};

}  // namespace thalweg::ml
