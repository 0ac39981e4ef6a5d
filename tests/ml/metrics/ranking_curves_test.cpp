#include "ml/metrics/ranking_curves.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

namespace thalweg::ml {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::Pointwise;

// Ranked order: a member, a tie between a member and a non-member, and two non-members.
Ranking make_small_ranking() {
  return {std::vector<double>{5, 9, 5, 1, 2}, {true, true, false, false, false}};
}

Ranking make_large_ranking() {
  Random random(1);
  std::vector<double> scores;
  std::vector<bool> is_member;
  for (int i = 0; i < 5000; ++i) {
    is_member.push_back(random.uniform() < 0.2);
    scores.push_back(random.normal() + is_member.back());
  }
  return {scores, is_member};
}

TEST(RankingCurves, InterpolateAcrossTies) {
  const Polyline profile = compute_accuracy_profile(make_small_ranking(), 10),
                 running = compute_running_scores(make_small_ranking(), 10);
  EXPECT_THAT(profile.x, ElementsAre(0, 0.2, 0.6, 0.8, 1));
  EXPECT_THAT(profile.y, ElementsAre(0, 0.5, 1, 1, 1));
  EXPECT_THAT(running.x, ElementsAre(0, 1, 3, 4, 5));
  EXPECT_THAT(running.y, Pointwise(DoubleEq(), std::vector<double>{0, 0.5, 2.0 / 3, 1.0 / 3, 0}));
  EXPECT_THAT(compute_barcode(make_small_ranking(), 10), ElementsAre(1, 0.5, 0.5, 0, 0));
}

TEST(RankingCurves, PreserveAreaPeakAndMemberCountWhenDownsampled) {
  const Ranking ranking = make_large_ranking();
  const double member_count = ranking.steps().back().member_count;
  const Polyline profile = compute_accuracy_profile(ranking, 200),
                 running = compute_running_scores(ranking, 200);
  ASSERT_LE(profile.x.size(), 200);
  double area = 0;
  for (std::size_t i = 1; i < profile.x.size(); ++i)
    area += (profile.x[i] - profile.x[i - 1]) * (profile.y[i] + profile.y[i - 1]) / 2;
  EXPECT_NEAR((area - 0.5) / (0.5 - member_count / 5000 / 2), ranking.compute_accuracy_ratio(),
              0.002);
  EXPECT_EQ(std::ranges::max(running.y), ranking.compute_enrichment());
  EXPECT_EQ(running.x.back(), 5000);
  const std::vector<double> bars = compute_barcode(ranking, 300);
  EXPECT_NEAR(std::reduce(bars.begin(), bars.end()) * 5000 / 300, member_count, 1e-6);
}

TEST(RankingCurves, AreEmptyWithoutMembers) {
  EXPECT_TRUE(compute_accuracy_profile({std::vector<double>{1, 2}, {false, false}}, 10).x.empty());
}

}  // namespace
}  // namespace thalweg::ml
