#include <gmock/gmock.h>

#include "base/sequence.hpp"
#include "ml/metrics/classification_curves.hpp"

namespace thalweg::ml {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Returns labels with many tied probabilities, both within and between the classes.
std::vector<ScoredLabel> make_scored_labels(std::size_t count) {
  return map_to_vector(make_indices(count), [](std::size_t i) {
    return ScoredLabel{(i * 7 % 23) / 23.0, i * 7 % 23 + i % 11 > 20};
  });
}

TEST(RocCurve, MatchesWorkedExample) {
  const auto points = compute_roc_curve({{0.1, false}, {0.4, false}, {0.35, true}, {0.8, true}}, 0);
  EXPECT_THAT(map_to_vector(points, &RocPoint::flagged_fraction),
              ElementsAre(0, 0.25, 0.5, 0.75, 1));
  EXPECT_THAT(map_to_vector(points, &RocPoint::true_positive_rate), ElementsAre(0, 0.5, 0.5, 1, 1));
  EXPECT_THAT(map_to_vector(points, &RocPoint::false_positive_rate),
              ElementsAre(0, 0, 0.5, 0.5, 1));
  EXPECT_THAT(map_to_vector(points, &RocPoint::precision),
              ElementsAre(testing::IsNan(), 1, 0.5, 2 / 3.0, 0.5));
}

TEST(RocCurve, AreaEqualsFractionOfConcordantPairs) {
  const std::vector<ScoredLabel> labels = make_scored_labels(200);
  double concordant_count = 0, pair_count = 0, area = 0;
  for (const ScoredLabel& positive : filter_to_vector(labels, &ScoredLabel::is_positive)) {
    for (const ScoredLabel& negative :
         filter_to_vector(labels, std::not_fn(&ScoredLabel::is_positive))) {
      concordant_count += 0.5 * (positive.probability > negative.probability) +
                          0.5 * (positive.probability >= negative.probability);
      ++pair_count;
    }
  }
  const auto curve = compute_roc_curve(labels, 0);
  for (std::size_t i = 1; i < curve.size(); ++i)
    area += (curve[i].false_positive_rate - curve[i - 1].false_positive_rate) *
            (curve[i].true_positive_rate + curve[i - 1].true_positive_rate) / 2;
  EXPECT_NEAR(area, concordant_count / pair_count, 1e-12);
}

TEST(RocCurve, KeepsLastPointWhenDownsampledAndRequiresBothClasses) {
  const auto curve = compute_roc_curve(make_scored_labels(200), 0.3);
  EXPECT_LE(curve.size(), 8);
  EXPECT_EQ(curve.back().flagged_fraction, 1);
  EXPECT_THAT(compute_roc_curve({{0.1, false}, {0.4, false}}, 0), IsEmpty());
}

TEST(CalibrationCurve, AveragesEachBinWithEnoughSamples) {
  const auto points = compute_calibration_curve(
      {{0, false}, {0.0625, true}, {0.5, true}, {0.9375, true}, {1, true}}, 2);
  EXPECT_THAT(map_to_vector(points, &CalibrationBin::predicted), ElementsAre(0.03125, 0.96875));
  EXPECT_THAT(map_to_vector(points, &CalibrationBin::observed), ElementsAre(0.5, 1));
}

}  // namespace
}  // namespace thalweg::ml
