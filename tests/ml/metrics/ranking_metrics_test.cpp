#include "ml/metrics/ranking_metrics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace thalweg::ml {
namespace {

struct ScoredSamples {
  std::vector<double> scores;
  std::vector<bool> is_member;
};

// Returns samples with many tied scores. The first is a member and the second is not.
ScoredSamples make_scored_samples(int seed) {
  Random random(seed);
  ScoredSamples samples;
  for (std::size_t i = 0, count = 2 + random.uniform_int(40); i < count; ++i) {
    samples.is_member.push_back(i < 2 ? i == 0 : random.uniform() < 0.3);
    samples.scores.push_back(std::round(2 * random.normal() + samples.is_member.back()));
  }
  return samples;
}

TEST(Ranking, AccuracyRatioMatchesBruteForcePairCount) {
  for (int seed = 0; seed < 100; ++seed) {
    const auto [scores, is_member] = make_scored_samples(seed);
    double balance = 0, pair_count = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      for (std::size_t j = 0; j < scores.size(); ++j) {
        if (!is_member[i] || is_member[j]) continue;
        ++pair_count;
        balance += (scores[i] > scores[j]) - (scores[i] < scores[j]);
      }
    }
    EXPECT_NEAR(Ranking(scores, is_member).compute_accuracy_ratio(), balance / pair_count, 1e-12)
        << seed;
  }
}

TEST(Ranking, EnrichmentEqualsKolmogorovSmirnovStatistic) {
  for (int seed = 0; seed < 100; ++seed) {
    const auto [scores, is_member] = make_scored_samples(seed);
    const double member_count = std::ranges::count(is_member, true),
                 non_member_count = scores.size() - member_count;
    double max_difference = 0;
    for (const double threshold : scores) {
      double difference = 0;
      for (std::size_t i = 0; i < scores.size(); ++i) {
        if (scores[i] >= threshold)
          difference += is_member[i] ? 1 / member_count : -1 / non_member_count;
      }
      max_difference = std::max(max_difference, std::abs(difference));
    }
    EXPECT_NEAR(std::abs(Ranking(scores, is_member).compute_enrichment()), max_difference, 1e-12)
        << seed;
  }
}

TEST(Ranking, IsNegativeIfMembersRankLastAndNanWithOneGroup) {
  const std::vector<double> scores{4, 3, 2, 1};
  EXPECT_EQ(Ranking(scores, {false, false, true, true}).compute_enrichment(), -1);
  EXPECT_EQ(Ranking(scores, {false, false, true, true}).compute_accuracy_ratio(), -1);
  EXPECT_TRUE(std::isnan(Ranking(scores, std::vector(4, false)).compute_enrichment()));
  EXPECT_TRUE(std::isnan(Ranking(scores, std::vector(4, true)).compute_accuracy_ratio()));
  EXPECT_TRUE(std::isnan(EnrichmentNullDistribution(0, 4, Random(0)).compute_p_value(0.5)));
}

TEST(EnrichmentNullDistribution, MatchesExactEnumeration) {
  const std::vector<double> scores{12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
  std::vector<bool> is_member(scores.size());
  std::fill_n(is_member.rbegin(), 5, true);
  std::vector<double> magnitudes{1};
  while (std::next_permutation(is_member.begin(), is_member.end()))
    magnitudes.push_back(std::abs(Ranking(scores, is_member).compute_enrichment()));
  ASSERT_EQ(magnitudes.size(), 792);
  const EnrichmentNullDistribution null_distribution(5, 7, Random(0));
  for (const double magnitude : {0.2, 0.4, 0.6, 0.8, 1.0}) {
    const double exact =
        std::ranges::count_if(magnitudes, [&](double value) { return value > magnitude - 1e-9; }) /
        792.0;
    EXPECT_NEAR(null_distribution.compute_p_value(-magnitude), exact,
                4 * std::sqrt(exact * (1 - exact) / 9999) + 1e-4)
        << magnitude;
  }
}

}  // namespace
}  // namespace thalweg::ml
