#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "platform/files.hpp"
#include "support/fitting.hpp"

namespace thalweg::ml {
namespace {

using testing::DoubleNear;

std::vector<std::vector<double>> parse_json_columns(const nlohmann::json& columns) {
  return map_to_vector(columns, [](const nlohmann::json& column) {
    return map_to_vector(column,
                         [](const auto& x) { return x.is_null() ? missing_value : double(x); });
  });
}

// The reference outputs come from record_svr.py. The solver's tolerance is 0.001 of the target's
// standard deviation, which is 7.
TEST(Svr, MatchesScikitLearnOnUnseenRows) {
  const auto reference =
      nlohmann::json::parse(platform::read_bytes(THALWEG_SOURCE_DIR "/tests/ml/learners/svr.json"));
  const TestDataset train{parse_json_columns(reference["x"]), reference["y"]},
      unseen{parse_json_columns(reference["unseen"])};
  for (const nlohmann::json& test_case : reference["cases"]) {
    Parameters parameters;
    for (const auto& item : test_case["set"].items())
      parameters.push_back({item.key(), item.value()});
    EXPECT_THAT(
        fit_test_model("svr", train, parameters).predictor.predict(unseen.matrix()),
        testing::Pointwise(DoubleNear(0.02), test_case["predicted"].get<std::vector<double>>()))
        << test_case["set"];
  }
}

TEST(Svr, PredictsConstantTargetAndSingleRowExactly) {
  for (const std::size_t row_count : {1, 40}) {
    TestDataset data = make_edge_case_dataset(row_count, 3, 6);
    std::ranges::fill(data.y, 0.1);
    EXPECT_THAT(fit_test_model("svr", data).predictor.predict(data.matrix()), testing::Each(0.1));
  }
}

}  // namespace
}  // namespace thalweg::ml
