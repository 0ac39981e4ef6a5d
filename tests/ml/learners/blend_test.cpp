#include <gmock/gmock.h>

#include "base/parallel.hpp"
#include "ml/learners/censoring.hpp"
#include "ml/learners/registry.hpp"
#include "ml/metrics/regression_metrics.hpp"
#include "support/fitting.hpp"

namespace thalweg::ml {
namespace {

// The slope doubles over the first 300 rows, and is constant afterwards.
TestDataset make_drifting_dataset(int first, int end) {
  Random random(first);
  TestDataset data{.x = {{}, {}}};
  for (int row = first; row < end; ++row) {
    for (std::vector<double>& feature : data.x) feature.push_back(random.normal());
    data.y.push_back((1 + std::min(row, 300) / 300.0) * (3 + data.x[0].back()) +
                     0.3 * random.normal());
  }
  return data;
}

TEST(Blend, TracksDriftInTimeOrderedData) {
  const TestDataset train = make_drifting_dataset(0, 300), test = make_drifting_dataset(300, 500);
  const TrainingColumns columns(train);
  const auto compute_test_error = [&](bool is_in_time_order) {
    const Predictor blend = make_learner("blend")->fit(
        {.features = columns.features, .target = train.y, .is_in_time_order = is_in_time_order},
        Random(0));
    return compute_rmse(test.y, blend.predict(test.matrix()));
  };
  EXPECT_LT(compute_test_error(true), 0.55);
  EXPECT_GT(compute_test_error(false), 1.2);
}

TEST(Blend, FavoursTreeMembersOnNonlinearTarget) {
  TestDataset data = make_drifting_dataset(0, 1000);
  for (std::size_t row = 0; row < data.y.size(); ++row) data.y[row] = std::sin(5 * data.x[0][row]);
  const Blend blend = fit_test_model("blend", data).predictor.get<Blend>();
  double total_weight = 0, tree_weight = 0;
  for (const Blend::Member& member : blend.members) {
    EXPECT_GE(member.weight, 0);
    total_weight += member.weight;
    tree_weight += member.has_trees() ? member.weight : 0;
  }
  EXPECT_NEAR(total_weight, 1, 1e-12);
  EXPECT_GT(tree_weight, 0.9);
}

TEST(Blend, IsFiniteAndThreadCountIndependentOnEdgeCases) {
  std::vector datasets{make_edge_case_dataset(1, 3, 7),  make_edge_case_dataset(5, 40, 7),
                       make_edge_case_dataset(90, 3, 7), make_edge_case_dataset(90, 3, 8),
                       make_edge_case_dataset(90, 3, 9), make_edge_case_dataset(90, 5, 1)};
  for (double& value : datasets[2].y) value *= 1e28;
  for (std::vector<double>& feature : datasets[3].x) std::ranges::fill(feature, missing_value);
  std::ranges::fill(datasets[4].y, 2);
  for (const TestDataset& data : datasets) {
    std::array<std::vector<double>, 2> predicted;
    for (const int thread_count : {1, 2}) {
      run_with_thread_limit(thread_count, [&] {
        predicted[thread_count - 1] =
            fit_test_model("blend", data).predictor.predict(data.matrix());
      });
    }
    EXPECT_EQ(predicted[0], predicted[1]);
    EXPECT_THAT(predicted[0],
                testing::Each(testing::Truly([](double y) { return std::isfinite(y); })));
  }
}

TEST(Censoring, TruncatedMomentsMatchNumericalIntegration) {
  for (const auto& [low, high] :
       {std::pair{-HUGE_VAL, 0.5}, {0.0, 1.0}, {9.0, HUGE_VAL}, {-HUGE_VAL, -9.0}}) {
    std::array<double, 3> moments{};
    for (int step = 0; step < 400'000; ++step) {
      const double x = -20 + (step + 0.5) / 10'000;
      for (int power = 0; power < 3 && low < x && x < high; ++power)
        moments[power] += std::pow(x, power) * std::exp(-(x - 2) * (x - 2) / 8);
    }
    const TruncatedMoments actual = compute_truncated_normal_moments({0, low, high}, 2, 2);
    EXPECT_NEAR(actual.mean, moments[1] / moments[0], 1e-6);
    EXPECT_NEAR(actual.variance + actual.mean * actual.mean, moments[2] / moments[0], 1e-5);
  }
  EXPECT_NEAR(compute_truncated_normal_moments({0, -HUGE_VAL, 1}, 1000, 1).mean, 1, 1e-2);
}

}  // namespace
}  // namespace thalweg::ml
