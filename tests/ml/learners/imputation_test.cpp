#include "ml/learners/imputation.hpp"

#include <gmock/gmock.h>

#include "ml/learners/registry.hpp"
#include "support/dataset.hpp"

namespace thalweg::ml {
namespace {

// x0 and x1 are independent standard normals, and x2 = x0 + x1 + a standard normal. A third of x2
// is missing wherever x0 is high, which biases its observed mean but not its conditional one.
TestDataset simulate_correlated_features() {
  Random random(1);
  TestDataset data{.x = std::vector<std::vector<double>>(3)};
  for (int row = 0; row < 2000; ++row) {
    const double first = random.normal(), second = random.normal();
    data.x[0].push_back(first);
    data.x[1].push_back(second);
    data.x[2].push_back(first > 0.43 ? missing_value : first + second + random.normal());
    data.y.push_back(random.normal());
  }
  return data;
}

TEST(Imputer, ReturnsConditionalMeanAndVariance) {
  const TestDataset data = simulate_correlated_features();
  const TrainingColumns columns(data);
  Imputer imputer =
      fit_imputer({.features = columns.features, .target = data.y}, *make_learner("linear"));
  std::vector values{1.0, 0.5, missing_value};
  imputer.sensitivities[2] = 1 / imputer.terms[2].slope;
  EXPECT_NEAR(imputer.impute(values), std::sqrt(1 + 1), 0.06);
  EXPECT_NEAR(values[2], 1.5, 0.15);
  values = {missing_value, missing_value, 1.5};
  imputer.impute(values);
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(0.1), {0.5, 0.5, 1.5}));
}

TEST(Imputer, SkipsOftenMissingFeatureIfLearnerHandlesMissingValues) {
  const TestDataset data = simulate_correlated_features();
  const TrainingColumns columns(data);
  EXPECT_THAT(
      fit_imputer({.features = columns.features, .target = data.y}, *make_learner("xgboost"))
          .features,
      testing::ElementsAre(0, 1));
}

}  // namespace
}  // namespace thalweg::ml
