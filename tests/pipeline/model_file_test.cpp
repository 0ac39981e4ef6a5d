#include "pipeline/serialization/model_file.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/error.hpp"
#include "ml/learners/registry.hpp"
#include "pipeline/model_shap.hpp"
#include "platform/files.hpp"
#include "support/fitting.hpp"

namespace thalweg::pipeline {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const TestDataset model_file_dataset = make_edge_case_dataset(120, 4, 1);

Model make_test_model(const std::string& learner, std::size_t class_count = 0) {
  Model model = fit_test_model(learner, discretize_target(model_file_dataset, class_count),
                               make_small_ensemble_parameters(learner));
  model.target = {.header = "화학적 \"산소\"\n(mg/L)", .min_value = 0.1};
  model.postprocessor.interval = {.scale_intercept = 0.1,
                                  .scale_slope = 1.0 / 3,
                                  .stddev_coefficient = 2,
                                  .lower_quantile = 1,
                                  .upper_quantile = 1.5};
  model.postprocessor.calibration.slope = 0.7;
  model.scores = {{"test", "r", missing_value}};
  return model;
}

TEST(ModelFile, RoundTripsModelOfEveryLearner) {
  for (const std::string& learner : ml::list_learner_names()) {
    const bool supports_classification = ml::get_learner_traits(learner).supports_classification;
    const std::vector models{make_test_model(learner),
                             make_test_model(learner, supports_classification ? 2 : 0),
                             make_test_model(learner, supports_classification ? 3 : 0)};
    const std::string bytes = save_models(models);
    const std::vector<Model> loaded = load_models(bytes, "m");
    EXPECT_EQ(loaded[0].predict(model_file_dataset.matrix()).upper,
              models[0].predict(model_file_dataset.matrix()).upper)
        << learner;
    EXPECT_EQ(loaded[2].predict(model_file_dataset.matrix()).probabilities,
              models[2].predict(model_file_dataset.matrix()).probabilities)
        << learner;
    EXPECT_EQ(loaded[0].target.header, models[0].target.header);
    EXPECT_TRUE(std::isnan(loaded[1].scores[0].value));
    EXPECT_EQ(save_models(loaded), bytes) << learner;
  }
}

TEST(ModelFile, RoundTripsAndValidatesTemporalFeaturesAndClassThresholds) {
  Model model = make_test_model("linear", 3);
  model.class_thresholds = {5, 10};
  model.history = {60,
                   {"site"},
                   {{true, false}},
                   {{"a \"b\"\n", {"b", "b", "", false, 1}, 60, 5, false, 9, "most"}}};
  const auto reload = [](const Model& candidate) {
    return load_models(save_models({&candidate, 1}), "m")[0];
  };
  EXPECT_EQ(reload(model).history.lag_features.at(0).header, "a \"b\"\n");
  EXPECT_EQ(reload(model).class_thresholds, model.class_thresholds);
  std::vector invalid_models(6, model);
  invalid_models[0].history.joins.clear();
  invalid_models[1].history.lag_features[0].lag_seconds = 59;
  invalid_models[2].history.lag_features[0].statistic = "mode";
  invalid_models[3].history.lag_features[0].window = -1;
  invalid_models[4].class_thresholds = {10, 5};
  invalid_models[5].class_thresholds = {5};
  for (const Model& candidate : invalid_models) EXPECT_THROW(reload(candidate), InputError);
}

TEST(ModelFile, RoundTripsAndValidatesImputersPeriodsAndDatedModel) {
  Model model = make_test_model("linear"),
        dated = fit_test_model("gbm", make_edge_case_dataset(120, 5, 1),
                               make_small_ensemble_parameters("gbm"));
  model.imputer = {{1}, {{.min_value = 0, .max_value = 9, .offset = 2, .slope = 1}}, {{1}}, {0.5}};
  dated.features.back().is_time = true;
  dated.periods = {{100, model.postprocessor.interval, model.imputer}, {200}};
  model.dated_model = std::make_shared<Model>(dated);
  const auto reload = [](const Model& saved) {
    return load_models(save_models({&saved, 1}), "m")[0];
  };
  EXPECT_EQ(reload(model).predict(model_file_dataset.matrix()).upper,
            model.predict(model_file_dataset.matrix()).upper);
  EXPECT_EQ(reload(model).dated_model->predictor.get<ml::Ensemble>(),
            dated.predictor.get<ml::Ensemble>());
  EXPECT_EQ(reload(model).dated_model->find_period(150)->end_time, 200);
  std::vector invalid_models(5, model);
  invalid_models[0].imputer.features = {4};
  invalid_models[1].imputer.precision = {{1, 0}};
  invalid_models[2].periods = {{200}, {100}};
  invalid_models[3].dated_model = std::make_shared<Model>(make_test_model("linear"));
  invalid_models[4].stations = {"weir", "ford"};
  for (const Model& invalid : invalid_models) EXPECT_THROW(reload(invalid), InputError);
}

TEST(ModelFile, ReportsWrongSignatureTruncationAndNewerFormat) {
  const std::string bytes = save_models(std::vector{make_test_model("xgboost")});
  const auto make_loader = [](const std::string& text) {
    return [=] { load_models(text, "m.thalweg"); };
  };
  EXPECT_THAT(make_loader("date,COD\n"),
              ThrowsMessage<InputError>(HasSubstr("m.thalweg is not a Thalweg model")));
  EXPECT_THAT(make_loader(""), ThrowsMessage<InputError>(HasSubstr("not a Thalweg model")));
  EXPECT_THAT(make_loader(bytes.substr(0, 900)),
              ThrowsMessage<InputError>(HasSubstr("is damaged")));
  EXPECT_THAT(make_loader("thalweg-model 99 0\n"),
              ThrowsMessage<InputError>(HasSubstr("Upgrade Thalweg")));
}

RC_GTEST_PROP(ModelFile, RejectsAnySingleBitFlip, ()) {
  static const std::string saved = save_models(std::vector{make_test_model("adaboost")});
  std::string bytes = saved;
  bytes[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size()))] ^=
      1 << *rc::gen::inRange(0, 8);
  RC_ASSERT_THROWS_AS(load_models(bytes, "m"), InputError);
}

TEST(ModelFile, CorruptBodyWithValidChecksumIsRejectedOrSafeToUse) {
  Random random(3);
  int rejected_count = 0;
  for (const auto& [learner, class_count] : {std::pair{"adaboost", 0},
                                             {"ngboost", 0},
                                             {"lightgbm", 2},
                                             {"catboost", 3},
                                             {"linear", 3}}) {
    const std::string saved = save_models(std::vector{make_test_model(learner, class_count)});
    for (int trial = 0; trial < 400; ++trial) {
      std::string body = saved.substr(saved.find('\n') + 1);
      body[random.uniform_int(body.size())] = static_cast<char>(random.next());
      try {
        const Model model =
            load_models("thalweg-model 2 " + platform::compute_checksum(body) + "\n" + body, "m")
                .at(0);
        const Matrix rows{2, model_file_dataset.matrix().columns};
        EXPECT_EQ(model.predict(rows).predicted.size(), 2U);
        EXPECT_EQ(explain(model, rows)[0].contributions.size(), 4U);
      } catch (const InputError&) {
        ++rejected_count;
      }
    }
  }
  EXPECT_GT(rejected_count, 100);
}

// Returns the serialized `model` with the first `field` set to `value`, and a valid checksum.
std::string serialize_with_field(const Model& model, const std::string& field,
                                 const std::string& value) {
  const std::string saved = save_models(std::vector{model});
  std::string body = saved.substr(saved.find('\n') + 1);
  const std::size_t start = body.find('"' + field + "\":") + field.size() + 3;
  body.replace(start, body.find_first_of(",}", start) - start, value);
  return "thalweg-model 2 " + platform::compute_checksum(body) + "\n" + body;
}

TEST(ModelFile, RejectsNonIntegerOrOutOfRangeIndex) {
  const Model model = make_test_model("gbm", 2);
  EXPECT_EQ(load_models(serialize_with_field(model, "concern", "1"), "m").size(), 1);
  for (const char* value : {"1e308", "0.5", "-1", "true"})
    EXPECT_THROW(load_models(serialize_with_field(model, "concern", value), "m"), InputError)
        << value;
}

}  // namespace
}  // namespace thalweg::pipeline
