#include <gmock/gmock.h>

#include "base/sequence.hpp"
#include "ml/metrics/regression_metrics.hpp"
#include "pipeline/model_shap.hpp"
#include "support/fitting.hpp"

namespace thalweg::ml {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TestDataset make_noise_dataset(std::size_t row_count, std::size_t feature_count, Random random) {
  const auto make_column = [&](int) {
    return map_to_vector(make_indices(row_count), [&](int) { return random.normal(); });
  };
  return {map_to_vector(make_indices(feature_count), make_column), make_column(0)};
}

TEST(Linear, RecoversLogTrendAndCategoryEffects) {
  TestDataset data{.x = {{}, {}}, .category_counts = {0, 3}};
  Random random(1);
  for (int row = 0; row < 300; ++row) {
    data.x[0].push_back(std::exp(random.normal()));
    data.x[1].push_back(row % 3);
    data.y.push_back(2 * std::log(data.x[0].back()) + 10 * (row % 3));
  }
  const pipeline::Model model = fit_test_model("linear", data);
  const TestDataset test_data{{{100, 1}, {2, 0}}};
  EXPECT_THAT(model.predictor.predict(test_data.matrix()),
              Pointwise(DoubleNear(1e-3), {2 * std::log(100) + 20, 0.0}));
  EXPECT_THAT(pipeline::explain(model, test_data.matrix())[0].contributions[1],
              Pointwise(DoubleNear(1e-3), {10.0, -10.0}));
}

TEST(Linear, WideAndTallSolversAgree) {
  // Duplicating every row and doubling the penalty gives the same optimization problem.
  const TestDataset wide = make_noise_dataset(20, 30, Random(2));
  TestDataset tall = wide;
  tall.y.append_range(wide.y);
  for (std::size_t feature = 0; feature < 30; ++feature)
    tall.x[feature].append_range(wide.x[feature]);
  EXPECT_THAT(
      fit_test_model("linear", wide, {{"alpha", "4"}}).predictor.predict(wide.matrix()),
      Pointwise(DoubleNear(1e-10),
                fit_test_model("linear", tall, {{"alpha", "8"}}).predictor.predict(wide.matrix())));
}

TEST(Linear, ShrinksToTheMeanOnNoise) {
  const TestDataset test_data = make_noise_dataset(500, 60, Random(4));
  for (const std::size_t row_count : {3, 30, 61, 200}) {
    EXPECT_LT(compute_rmse(test_data.y,
                           fit_test_model("linear", make_noise_dataset(row_count, 60, Random(3)))
                               .predictor.predict(test_data.matrix())),
              row_count == 3 ? 1.5 : 1.2)
        << row_count;
  }
}

}  // namespace
}  // namespace thalweg::ml
