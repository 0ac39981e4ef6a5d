// Compares each learner with the recorded outputs of its reference library (see
// record_reference_outputs.py).
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/sequence.hpp"
#include "ml/metrics/class_metrics.hpp"
#include "ml/metrics/regression_metrics.hpp"
#include "pipeline/model_shap.hpp"
#include "platform/files.hpp"
#include "support/fitting.hpp"

namespace thalweg::ml {
namespace {

using nlohmann::json;
using testing::DoubleNear;
using testing::Pointwise;

const json& load_reference_outputs() {
  static const json reference =
      json::parse(platform::read_bytes(THALWEG_SOURCE_DIR "/tests/ml/learners/originals.json"));
  return reference;
}

std::vector<double> to_doubles(const json& list, std::size_t begin = 0, std::size_t end = -1) {
  std::vector<double> values;
  for (std::size_t i = begin; i < std::min(end, list.size()); ++i)
    values.push_back(list[i].is_null() ? missing_value : list[i].get<double>());
  return values;
}

struct ReferenceCase {
  explicit ReferenceCase(const json& recorded) : learner(recorded["learner"]) {
    const json& table = load_reference_outputs()["tables"][recorded["table"].get<std::string>()];
    const std::size_t row_count = table["rows"];
    train = {map_to_vector(table["x"], [&](const json& x) { return to_doubles(x, 0, row_count); }),
             to_doubles(table["y"], 0, row_count), table["categories"], table["classes"]};
    test = {map_to_vector(table["x"], [&](const json& x) { return to_doubles(x, row_count); }),
            to_doubles(table["y"], row_count)};
    for (const auto& item : recorded["parameters"].items()) {
      const json& value = item.value();
      parameters.push_back({item.key(), value.is_string() ? value.get<std::string>()
                                        : value.is_null() ? "none"
                                                          : value.dump()});
    }
  }

  std::string learner;
  TestDataset train, test;
  Parameters parameters;
};

std::string format_case_label(const json& recorded) {
  return recorded["learner"].dump() + recorded["table"].dump() + recorded["parameters"].dump();
}

// Returns the predictions for regression, or the probabilities for classification.
std::vector<double> get_compared_values(const PredictionBatch& predictions) {
  return predictions.probabilities.empty() ? predictions.predicted : predictions.probabilities;
}

void expect_shap_near(const Explanation& actual, const json& expected, double tolerance) {
  ASSERT_EQ(actual.contributions.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_THAT(actual.contributions[i], Pointwise(DoubleNear(tolerance), to_doubles(expected[i])));
}

TEST(ReferenceOutputs, PredictionsAndShapMatchOnUnseenRows) {
  ASSERT_GT(load_reference_outputs()["same_predictions"].size(), 40U);
  for (const json& recorded : load_reference_outputs()["same_predictions"]) {
    SCOPED_TRACE(format_case_label(recorded));
    const ReferenceCase test_case(recorded);
    const double tolerance =
        1e-4 * std::sqrt(stats::Moments::compute(test_case.train.y).sum_squared_deviations /
                         test_case.train.y.size());
    const pipeline::Model model =
        fit_test_model(test_case.learner, test_case.train, test_case.parameters);
    const std::vector<double> actual = get_compared_values(model.predict(test_case.test.matrix())),
                              expected = to_doubles(recorded["predicted"]);
    const auto is_within_tolerance = [&](RowIndex row) {
      return std::abs(actual.at(row) - expected[row]) <= tolerance;
    };
    // In a node without missing values, LightGBM's two scan directions tie. In about 1 such node in
    // 50, its rounding picks the other default direction, which changes one row in each of these
    // tables.
    const bool has_tie = test_case.learner == "lightgbm" &&
                         (recorded["table"] == "gappy" || recorded["table"] == "three");
    const int tied_count = has_tie ? expected.size() / test_case.test.y.size() : 0;
    EXPECT_GE(std::ranges::count_if(make_indices(expected.size()), is_within_tolerance),
              std::ssize(expected) - tied_count);
    if (!recorded.contains("shap")) continue;
    const Matrix explained{recorded["shap"][0].size(), test_case.test.matrix().columns};
    expect_shap_near(pipeline::explain(model, explained).back(), recorded["shap"], tolerance);
    if (recorded.contains("interactions"))
      expect_shap_near(pipeline::explain_interactions(model, explained).back(),
                       recorded["interactions"], tolerance);
  }
}

TEST(ReferenceOutputs, ScoresAreWithinReferenceRangeOverSeeds) {
  ASSERT_GT(load_reference_outputs()["same_scores"].size(), 30U);
  for (const json& recorded : load_reference_outputs()["same_scores"]) {
    SCOPED_TRACE(format_case_label(recorded));
    const ReferenceCase test_case(recorded);
    const auto by_seed = map_to_vector(make_indices(10), [&](std::uint32_t seed) {
      const pipeline::Model model =
          fit_test_model(test_case.learner, test_case.train, test_case.parameters, seed);
      const PredictionBatch predictions = model.predict(test_case.test.matrix());
      return test_case.train.class_count > 0
                 ? compute_probability_scores("", test_case.test.y, predictions.probabilities,
                                              model.class_names)
                 : compute_regression_scores("", test_case.test.y, test_case.test.y, predictions,
                                             0.9);
    });
    for (const auto& metric : recorded["scores"].items()) {
      const double actual = stats::compute_sample_quantile(
          map_to_vector(
              by_seed,
              [&](const auto& scores) { return get_score_value(scores, "", metric.key()); }),
          0.5);
      const auto [min_value, max_value] = std::ranges::minmax(to_doubles(metric.value()));
      // Some reference scores barely vary with the seed, so allow for rounding.
      EXPECT_LE(actual, 1.0001 * max_value) << metric.key();
      // CatBoost's target statistics use a binarized target, and Thalweg's use the target itself,
      // so the error may be lower.
      EXPECT_GE(actual, recorded["table"] == "categories" ? 0 : 0.9999 * min_value) << metric.key();
    }
  }
}

TEST(ReferenceOutputs, ClassificationMetricsMatch) {
  ASSERT_EQ(load_reference_outputs()["class_metrics"].size(), 2U);
  for (const json& recorded : load_reference_outputs()["class_metrics"]) {
    const std::vector<double> observed = to_doubles(recorded["observed"]),
                              probabilities = to_doubles(recorded["probabilities"]);
    const auto names = map_to_vector(make_indices(probabilities.size() / observed.size()),
                                     [](int index) { return std::to_string(index); });
    std::vector<Score> scores = compute_probability_scores("", observed, probabilities, names);
    scores.append_range(
        compute_decision_scores("", observed, to_doubles(recorded["decided"]), names, 0));
    for (const auto& metric : recorded["scores"].items())
      EXPECT_NEAR(get_score_value(scores, "", metric.key()), metric.value(), 1e-12) << metric.key();
  }
}

}  // namespace
}  // namespace thalweg::ml
