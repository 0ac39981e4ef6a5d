#include "ml/metrics/confusion_matrix.hpp"

#include <gmock/gmock.h>

namespace thalweg::ml {
namespace {

TEST(ConfusionMatrix, CountsByObservedThenPredictedClass) {
  const std::vector<double> observed{0, 0, 1, 2, 2, 2}, predicted{0, 2, 2, 2, 2, 1};
  const ConfusionMatrix confusion = compute_confusion_matrix(observed, predicted, 3);
  EXPECT_EQ(confusion, (ConfusionMatrix{{1, 0, 1}, {0, 0, 1}, {0, 1, 2}}));
  EXPECT_THAT(count_detections(confusion, 2), testing::FieldsAre(6, 3, 4, 2));
}

}  // namespace
}  // namespace thalweg::ml
