// The contract that every learner must satisfy.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/learners/registry.hpp"
#include "ml/metrics/regression_metrics.hpp"
#include "pipeline/model_shap.hpp"
#include "pipeline/serialization/model_file.hpp"
#include "support/fitting.hpp"

namespace thalweg::ml {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::Pointwise;

class LearnerContract : public testing::TestWithParam<std::string> {
 protected:
  const LearnerTraits& traits = get_learner_traits(GetParam());

  pipeline::Model fit_small_model(const TestDataset& data) const {
    return fit_test_model(GetParam(), data, make_small_ensemble_parameters(GetParam()));
  }
  // Returns the bytes of the fitted model, which hold every number in it exactly.
  std::string fit_and_serialize(const TestDataset& data) const {
    const pipeline::Model model = fit_small_model(data);
    return pipeline::save_models({&model, 1});
  }
  std::vector<double> fit_and_predict(const TestDataset& train, const TestDataset& test,
                                      const Parameters& parameters = {}) const {
    return fit_test_model(GetParam(), train, parameters).predictor.predict(test.matrix());
  }
  std::vector<std::size_t> list_class_counts() const {
    if (traits.supports_classification) return {0, 3};
    return {0};
  }
};

INSTANTIATE_TEST_SUITE_P(, LearnerContract, testing::ValuesIn(list_learner_names()),
                         [](const auto& test) { return test.param; });

bool is_finite(double value) { return std::isfinite(value); }

TEST_P(LearnerContract, DeclaresConsistentTraits) {
  EXPECT_EQ(traits.name, normalize_name(traits.name));
  EXPECT_EQ(std::ranges::count(list_learner_traits(), traits.name, &LearnerTraits::name), 1);
  EXPECT_FALSE(traits.title.empty());
  EXPECT_TRUE(traits.description.ends_with('.'));
  if (traits.round_count_option.empty()) return;
  EXPECT_TRUE(std::ranges::contains(make_learner(GetParam())->get_options(),
                                    traits.round_count_option, &Option::name));
}

// The larger dataset exercises multithreaded histogram construction.
TEST_P(LearnerContract, ModelIsIndependentOfThreadCount) {
  for (const std::size_t class_count : list_class_counts()) {
    const SizeLimits& limits = traits.size_limits[get_task_type(class_count)];
    for (const std::size_t row_count : {200UZ, std::min(13'000UZ, limits.max_default_rows)}) {
      const TestDataset data =
          discretize_target(make_edge_case_dataset(row_count, 12, 1), class_count);
      std::array<std::string, 2> models;
      for (const int thread_count : {1, 2})
        run_with_thread_limit(thread_count,
                              [&] { models[thread_count - 1] = fit_and_serialize(data); });
      EXPECT_TRUE(models[0] == models[1]) << row_count << " rows, " << class_count << " classes";
    }
  }
}

TEST_P(LearnerContract, ModelAndShapAreIndependentOfVectorWidth) {
  for (const std::size_t class_count : list_class_counts()) {
    const TestDataset data = discretize_target(make_edge_case_dataset(150, 5, 2), class_count);
    const pipeline::Model model = fit_small_model(data);
    const Explanation shap = pipeline::explain(model, data.matrix()).back();
    // The rounding of a kernel model's SHAP values depends on the instruction set.
    const double tolerance = model.predictor.count_rounds() > 0 ? 0 : 1e-12;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(fit_and_serialize(data) == pipeline::save_models({&model, 1}))
          << hwy::TargetName(target);
      const Explanation target_shap = pipeline::explain(model, data.matrix()).back();
      for (std::size_t feature = 0; feature < data.x.size(); ++feature) {
        EXPECT_THAT(target_shap.contributions[feature],
                    Pointwise(DoubleNear(tolerance), shap.contributions[feature]));
      }
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST_P(LearnerContract, PredictorIsValidAndBatchFunctionEqualsPredict) {
  for (const std::size_t class_count : list_class_counts()) {
    const TestDataset data = discretize_target(make_edge_case_dataset(100, 4, 3), class_count);
    const Predictor predictor = fit_small_model(data).predictor;
    EXPECT_TRUE(predictor.is_valid(4, class_count));
    EXPECT_FALSE(predictor.is_valid(4, class_count + 2));
    EXPECT_EQ(predictor.make_batch_function(100'000)(data.matrix()),
              predictor.predict(data.matrix()));
  }
}

TEST_P(LearnerContract, PredictorIsValidBlendMemberIfOffsetIsUsed) {
  if (!traits.uses_offset) return;
  const TestDataset data = make_edge_case_dataset(100, 4, 3);
  const Predictor predictor = fit_small_model(data).predictor;
  const Blend blend = Predictor(predictor).to_blend(traits.name);
  EXPECT_FALSE(predictor.has_distribution());
  EXPECT_TRUE(blend.is_valid(4, 0));
  EXPECT_EQ(blend.predict(data.matrix()), predictor.predict(data.matrix()));
}

TEST_P(LearnerContract, LearnsWithMissingValuesAndCategories) {
  const TestDataset train = make_edge_case_dataset(1500, 4, 4),
                    test = make_edge_case_dataset(500, 4, 5);
  const double stddev =
      std::sqrt(stats::Moments::compute(test.y).sum_squared_deviations / test.y.size());
  // The target is periodic in the numeric features, which the linear baseline cannot follow.
  const double max_relative_rmse = traits.role == LearnerRole::baseline ? 0.9 : 0.8;
  EXPECT_LT(compute_rmse(test.y, fit_and_predict(train, test)), max_relative_rmse * stddev);
}

TEST_P(LearnerContract, FitsLowCardinalityCategories) {
  TestDataset data{.x = {{}}, .category_counts = {3}};
  for (int row = 0; row < 150; ++row) {
    data.x[0].push_back(row % 3);
    data.y.push_back(10 + 10 * (row % 3));
  }
  // Trees fit each category exactly. The other learners are regularized towards the mean.
  const Predictor predictor = fit_test_model(GetParam(), data).predictor;
  EXPECT_THAT(predictor.predict(data.matrix()),
              Pointwise(DoubleNear(predictor.count_rounds() > 0 ? 0.02 : 1), data.y));
}

TEST_P(LearnerContract, PredictsConstantTargetExactly) {
  TestDataset data = make_edge_case_dataset(60, 3, 6);
  std::ranges::fill(data.y, 0.1);
  EXPECT_THAT(fit_small_model(data).predictor.predict(data.matrix()), Each(DoubleNear(0.1, 1e-8)));
}

TEST_P(LearnerContract, ReturnsFiniteValuesOnEdgeCaseDatasets) {
  std::vector<TestDataset> datasets{make_edge_case_dataset(1, 3, 7),
                                    make_edge_case_dataset(2, 3, 7),
                                    make_edge_case_dataset(5, 40, 7)};
  for (const double scale : {1e28, 1e-30}) {
    TestDataset& scaled = datasets.emplace_back(make_edge_case_dataset(80, 3, 7));
    for (double& value : scaled.y) value *= scale;
    for (double& value : scaled.x[0]) value *= scale;
  }
  TestDataset& all_missing = datasets.emplace_back(make_edge_case_dataset(80, 3, 7));
  for (std::vector<double>& feature : all_missing.x) std::ranges::fill(feature, missing_value);
  for (const TestDataset& data : datasets) {
    const pipeline::Model model = fit_test_model(GetParam(), data);
    EXPECT_THAT(model.predictor.predict(data.matrix()), Each(testing::Truly(is_finite)));
    const Matrix first_row{1, data.matrix().columns};
    EXPECT_THAT(pipeline::explain(model, first_row)[0].contributions,
                Each(Each(testing::Truly(is_finite))));
  }
}

TEST_P(LearnerContract, RespectsOrRejectsSampleWeights) {
  TestDataset data{.x = {{}}};
  std::vector<double> weights;
  for (int row = 0; row < 200; ++row) {
    data.x[0].push_back(row % 4 < 2 ? 0 : 1);
    data.y.push_back(row % 2 == 0 ? 10 : 20);
    weights.push_back(row % 2 == 0 ? 99 : 1);
  }
  const auto fit = [&] { return fit_test_model(GetParam(), data, {}, 0, weights).predictor; };
  if (traits.supports_weights) {
    EXPECT_THAT(fit().predict(data.matrix()), Each(DoubleNear(10.1, 2)));
  } else {
    EXPECT_THROW(fit(), InputError);
  }
}

TEST_P(LearnerContract, TruncatedEnsembleEqualsShorterFit) {
  if (traits.round_count_option.empty()) return;
  const TestDataset data = make_edge_case_dataset(100, 3, 8);
  Parameters parameters = make_small_ensemble_parameters(GetParam());
  // An automatic learning rate depends on the number of rounds.
  if (!make_learner(GetParam())->supports_staged_prediction(0))
    parameters.push_back({"learning_rate", "0.1"});
  Predictor longer = fit_test_model(GetParam(), data, parameters).predictor;
  longer.truncate_rounds(5);
  parameters[0].value = "5";
  EXPECT_EQ(longer.predict(data.matrix()), fit_and_predict(data, data, parameters));
}

TEST_P(LearnerContract, ThrowsWhenCancelled) {
  const TestDataset data = make_edge_case_dataset(50, 3, 8);
  const TrainingColumns columns(data);
  const Progress progress{.cancelled = true};
  EXPECT_THROW(
      make_learner(GetParam())
          ->fit({.features = columns.features, .target = data.y, .progress = &progress}, Random(0)),
      Cancelled);
}

TEST_P(LearnerContract, DefaultOptionsRoundTripThroughText) {
  const auto learner = make_learner(GetParam());
  for (const Option& option : learner->get_options()) {
    const std::string text = option.format_value();
    learner->set_option(option.name, text);
    EXPECT_EQ(option.format_value(), text);
  }
}

TEST_P(LearnerContract, ClassifiesSeparableRareOrAbsentClassesOrRejectsClasses) {
  TestDataset separable{.x = {{}}, .class_count = 2};
  for (int row = 0; row < 120; ++row) {
    separable.x[0].push_back(row);
    separable.y.push_back(row < 60 ? 0 : 1);
  }
  if (!traits.supports_classification) {
    EXPECT_THROW(fit_test_model(GetParam(), separable), InputError);
    return;
  }
  std::vector datasets(4, separable);
  datasets[1].class_count = datasets[2].class_count = 4;
  datasets[2].y[5] = datasets[2].y[90] = 3;
  std::ranges::fill(datasets[3].y, 1);
  for (const TestDataset& data : datasets) {
    const pipeline::Model model = fit_test_model(GetParam(), data);
    const PredictionBatch predictions = model.predict(data.matrix());
    EXPECT_THAT(predictions.probabilities, Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
    EXPECT_EQ(predictions.predicted.front(), data.y.front());
    EXPECT_EQ(predictions.predicted.back(), data.y.back());
    for (const Explanation& shap : pipeline::explain(model, data.matrix()))
      EXPECT_THAT(shap.contributions[0], Each(testing::Truly(is_finite)));
  }
}

TEST(LearnerRegistry, HasOneBaselineAndAtMostOnePreferredLearner) {
  EXPECT_EQ(std::ranges::count(list_learner_traits(), LearnerRole::baseline, &LearnerTraits::role),
            1);
  EXPECT_LE(std::ranges::count(list_learner_traits(), LearnerRole::preferred, &LearnerTraits::role),
            1);
}

TEST(LearnerTraits, DefaultSizeLimitsApplyUnlessRequested) {
  const LearnerTraits traits{.size_limits = SizeLimits{.max_rows = 100, .max_default_rows = 10}};
  EXPECT_EQ(traits.get_unsupported_reason({10, 1, 0}, false), "");
  EXPECT_EQ(traits.get_unsupported_reason({11, 1, 0}, false),
            "it is slow past 10 training samples");
  EXPECT_EQ(traits.get_unsupported_reason({100, 1, 0}, true), "");
  EXPECT_EQ(traits.get_unsupported_reason({101, 1, 0}, true), "it takes at most 100 training rows");
}

TEST(Learner, RejectsInvalidNamesAndValuesWithSuggestion) {
  EXPECT_THAT(
      [] { make_learner("xgboost")->set_option("max_dept", "3"); },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("Did you mean \"max_depth\"?")));
  EXPECT_THROW(make_learner("xgboost")->set_option("subsample", "1.5"), InputError);
  EXPECT_THROW(make_learner("xgbost"), InputError);
}

TEST(HistGbrt, EarlyStoppingValidatesOnEndOfHoldoutOrder) {
  TestDataset data = make_edge_case_dataset(400, 3, 9);
  // The last 10% of the rows contradict the others, so validating on them stops training
  // immediately.
  for (std::size_t row = 360; row < 400; ++row) data.y[row] = 21 - data.y[row];
  const auto learner = make_learner("histgbrt");
  learner->set_option("early_stopping", "true");
  const TrainingColumns columns(data);
  std::vector<RowIndex> order = make_indices(400);
  const auto count_trees = [&] {
    return learner->fit({columns.features, data.y, {}, order}, Random(0))
        .get<Ensemble>()
        .groups[0]
        .trees.size();
  };
  EXPECT_EQ(count_trees(), 10U);
  std::ranges::reverse(order);
  EXPECT_GT(count_trees(), 20U);
}

TEST(CatBoost, DoesNotOverfitUniqueCategories) {
  TestDataset data{.x = {{}}, .category_counts = {300}};
  Random random(1);
  for (int row = 0; row < 300; ++row) {
    data.x[0].push_back(row);
    data.y.push_back(random.normal());
  }
  EXPECT_GT(compute_rmse(data.y, fit_test_ensemble("catboost", data).predict(data.matrix())), 0.9);
}

TEST(NgBoost, FitsHeteroscedasticNoise) {
  TestDataset data{.x = {{}}};
  Random random(2);
  for (int row = 0; row < 4000; ++row) {
    data.x[0].push_back(row % 2);
    data.y.push_back(50 + (row % 2 == 0 ? 1 : 5) * random.normal());
  }
  const Matrix two_rows{2, data.matrix().columns};
  EXPECT_THAT(fit_test_ensemble("ngboost", data).predict_quantile(two_rows, 1),
              Pointwise(DoubleNear(0.3), {51.0, 55.0}));
}

TEST(DecisionTree, FitsXorDespiteZeroGainAtRoot) {
  const TestDataset data{{{0, 0, 1, 1}, {0, 1, 0, 1}}, {0, 0.3, 0.3, 0}};
  EXPECT_EQ(fit_test_ensemble("decision_tree", data).predict(data.matrix()), data.y);
}

}  // namespace
}  // namespace thalweg::ml
