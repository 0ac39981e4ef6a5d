#include "model_selection/tuning/tuning.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "ml/learners/registry.hpp"
#include "ml/metrics/regression_metrics.hpp"
#include "model_selection/calibration/smearing.hpp"
#include "support/dataset.hpp"

namespace thalweg::model_selection {
namespace {

TEST(Tuning, StagedScoresMatchSeparateFits) {
  const TestDataset data = make_edge_case_dataset(120, 3, 1);
  const table::Column first{.values = data.x[0]}, second{.values = data.x[1]},
      target{.values = data.y};
  const LearningTask task{.target_column = &target,
                          .splitter = {SplitRule::Kind::random, {}, Random(0)},
                          .features = {&first, &second}};
  const std::vector<Fold> folds = make_folds(task, task.splitter.make_folds(make_indices(120), 3));
  const FeatureSet features{0, 1};
  for (const std::string learner : {"xgboost", "catboost", "adaboost", "random_forest"}) {
    const HyperparameterSearch search(
        learner, {{"n_estimators", {"3", "20", "9"}}, {"max_depth", {"2", "4"}}}, 0, 0, Random(0));
    // CatBoost's learning rate depends on the tree count, so each tree count needs its own fit.
    EXPECT_EQ(search.runs().size(), learner == "catboost" ? 6U : 2U);
    const std::vector<TuningResult> results =
        tune_hyperparameters(search, folds, std::vector(3, features), Random(5));
    ASSERT_EQ(results.size(), 6U);
    EXPECT_TRUE(std::ranges::is_sorted(results, {}, &TuningResult::error));
    for (const TuningResult& result : results) {
      std::vector<double> predicted;
      for (std::size_t i = 0; i < folds.size(); ++i) {
        const pipeline::Model model = folds[i].fit(*ml::make_learner(learner, result.parameters),
                                                   features, Random(5).derive_stream(i));
        predicted.append_range(model.predictor.predict(folds[i].get_holdout_features(features)));
      }
      EXPECT_EQ(result.error,
                ml::compute_rmse(task.get_targets(get_holdout_rows(folds)), predicted))
          << learner;
    }
  }
}

TEST(HyperparameterSearch, UsesBudgetAndKeepsFixedParameters) {
  for (const std::string& learner : ml::list_learner_names()) {
    if (learner == "linear" || learner == "svr" || learner == "blend") continue;
    const std::string depth = learner == "catboost" ? "depth" : "max_depth";
    const HyperparameterSearch search(learner, {{depth, {"3"}}}, 5, 0, Random(0));
    ASSERT_EQ(search.runs().size(), 5U) << learner;
    EXPECT_TRUE(search.runs()[0].parameters.empty());
    for (const HyperparameterSearch::SearchRun& run : search.runs())
      EXPECT_EQ(std::ranges::count(run.parameters, depth, &ml::Parameter::name), 0);
  }
}

TEST(HyperparameterSearch, RejectsOversizedOrInvalidGrid) {
  const std::vector<std::string> grid_values =
      map_to_vector(make_indices(101), [](int value) { return std::to_string(value); });
  EXPECT_THROW(HyperparameterSearch("xgboost", {{"gamma", grid_values}, {"alpha", grid_values}}, 0,
                                    0, Random(0)),
               InputError);
  EXPECT_THROW(HyperparameterSearch("xgboost", {{"subsample", {"0.5", "2"}}}, 0, 0, Random(0)),
               InputError);
  EXPECT_THROW(HyperparameterSearch("gbm", {{"max_features", {"sqrt", "cube"}}}, 0, 0, Random(0)),
               InputError);
}

TEST(Smearing, MatchesLogNormalFactorDespiteShiftAndOutlier) {
  Random random(1);
  std::vector<double> observed = map_to_vector(
      make_indices(20'000), [&](int) { return std::exp(0.7 + 0.8 * random.normal()); });
  observed[0] = 1e12;
  EXPECT_NEAR(fit_target_scale(true, observed, std::vector(observed.size(), 0.0), false).smearing,
              std::exp(0.32), 0.015);
}

}  // namespace
}  // namespace thalweg::model_selection
