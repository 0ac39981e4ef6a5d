#include "model_selection/feature_selection/selection.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/sequence.hpp"
#include "ml/learners/registry.hpp"
#include "platform/files.hpp"
#include "support/fitting.hpp"

namespace thalweg::model_selection {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

// The reference outputs come from record_selectors.py.
class ScikitLearnReference : public testing::Test {
 protected:
  std::vector<double> get_reference(const char* name) const { return reference[name]; }
  ml::TrainingSet make_numeric_training_set() const {
    return {{columns.features.begin(), columns.features.end() - 1}, data.y};
  }

  nlohmann::json reference = nlohmann::json::parse(
      platform::read_bytes(THALWEG_SOURCE_DIR "/tests/model_selection/selectors.json"));
  TestDataset data{reference["x"], reference["y"], {0, 0, 0, 0, 0, 4}};
  TrainingColumns columns{data};
};

TEST_F(ScikitLearnReference, FStatisticsMatch) {
  const auto score = [&](const ml::TrainingColumn* feature) {
    return compute_f_statistic(*feature, data.y);
  };
  EXPECT_THAT(map_to_vector(make_numeric_training_set().features, score),
              Pointwise(DoubleNear(1e-9), get_reference("f")));
}

TEST_F(ScikitLearnReference, MutualInformationMatchesWithinJitter) {
  for (std::size_t feature = 0; feature < data.x.size(); ++feature) {
    const double actual =
        compute_mutual_information(*columns.features[feature], data.y, Random(feature));
    EXPECT_GE(actual, get_reference("least_information")[feature] - 1e-9) << feature;
    EXPECT_LE(actual, get_reference("most_information")[feature] + 1e-9) << feature;
  }
}

TEST_F(ScikitLearnReference, EliminationOrderMatches) {
  EXPECT_THAT(map_to_vector(eliminate_recursively(make_numeric_training_set(), 1, Random(0)),
                            &FeatureRank::feature_index),
              Pointwise(testing::Eq(), get_reference("rfe")));
}

TEST_F(ScikitLearnReference, RidgePredictionsMatch) {
  const ml::Predictor ridge =
      ml::make_learner("linear", {{"alpha", "30"}})->fit(make_numeric_training_set(), Random(0));
  EXPECT_THAT(ridge.predict({10, data.matrix().columns}),
              Pointwise(DoubleNear(1e-9), get_reference("ridge")));
}

TEST(FStatistic, EqualsAnovaForCategoricalFeature) {
  // The group means are 2, 4 and 9, and the grand mean is 5. The mean squares are 2 (9 + 1 + 16) /
  // 2 between groups and 6 / 3 within.
  EXPECT_NEAR(compute_f_statistic(ml::TrainingColumn({0, 0, 1, 1, 2, 2}, 3),
                                  std::vector{1.0, 3.0, 3.0, 5.0, 8.0, 10.0}),
              13, 1e-12);
}

TestDataset make_sparse_signal_dataset(std::size_t row_count, std::uint64_t seed) {
  Random random(seed);
  TestDataset data{.x = std::vector<std::vector<double>>(65)};
  for (std::size_t row = 0; row < row_count; ++row) {
    double target = random.normal() / 2;
    for (std::size_t feature = 0; feature < 65; ++feature) {
      const double value = random.normal();
      if (feature % 13 == 7) target += value;
      data.x[feature].push_back(random.uniform() < 0.03 ? missing_value : value);
    }
    data.y.push_back(target);
  }
  return data;
}

TEST(Selectors, RankInformativeFeaturesFirst) {
  const TestDataset data = make_sparse_signal_dataset(1500, 1);
  const TrainingColumns columns(data);
  for (const std::string& selector : selector_names) {
    std::vector<FeatureRank> ranks =
        rank_features(selector, {columns.features, data.y}, 5, Random(0));
    ASSERT_EQ(ranks.size(), 65U);
    ranks.resize(5);
    EXPECT_THAT(map_to_vector(ranks, &FeatureRank::feature_index),
                testing::UnorderedElementsAre(7, 20, 33, 46, 59))
        << selector;
  }
}

TEST(Elimination, ImportancesMatchRefittedForest) {
  TestDataset data = make_sparse_signal_dataset(300, 2);
  for (std::vector<double>& feature : data.x)
    feature = features::ImputerScaler{0}.transform(feature);
  const TrainingColumns columns(data);
  const std::vector<FeatureRank> regrown =
      eliminate_recursively({columns.features, data.y}, 5, Random(0));
  const auto selected = map_to_vector(std::span(regrown).first(5), [&](FeatureRank rank) {
    return columns.features[rank.feature_index];
  });
  // Only ties between features, in the smallest nodes, may be broken differently.
  for (const FeatureRank refitted : eliminate_recursively({selected, data.y}, 5, Random(0))) {
    EXPECT_NEAR(regrown[refitted.feature_index].score, refitted.score, 0.003);
  }
}

}  // namespace
}  // namespace thalweg::model_selection
