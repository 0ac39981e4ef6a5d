#include "analyses/study/report/classification_fixture.hpp"

#include <array>
#include <cmath>

#include "analyses/study/report/result_fixture.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

struct Well {
  double observed, high_probability, balanced_class, argmax_class;
};

constexpr std::array<Well, 10> wells{{{2, 0.75, 2, 2},
                                      {0, 0.25, 2, 0},
                                      {2, 0.25, 2, 0},
                                      {1, 0.25, 2, 0},
                                      {2, 0.125, 0, 0},
                                      {1, 0.125, 1, 0},
                                      {0, 0.125, 0, 0},
                                      {0, 0.0625, 0, 0},
                                      {0, 0.0625, 0, 0},
                                      {0, 0.0625, 0, 0}}};

const Well& get_well(std::size_t sample) { return wells.at(sample % wells.size()); }

std::vector<ml::Score> make_class_scores(double log_loss, double auc) {
  std::vector<ml::Score> scores;
  for (const char* partition : {"train", "cv", "test"}) {
    scores.append_range(
        std::vector<ml::Score>{{partition, "log_loss", log_loss},
                               {partition, "auc", auc},
                               {partition, "auc:high", auc + 0.02},
                               {partition, "accuracy", 0.7},
                               {partition, "flagged", 0.4},
                               {partition, "sensitivity:high", 2 / 3.0},
                               {partition, "precision:high", 0.5},
                               {partition, "accuracy", 0.6, "likeliest"},
                               {partition, "flagged", 0.1, "likeliest"},
                               {partition, "sensitivity:high", 1 / 3.0, "likeliest"}});
  }
  return scores;
}

void convert_to_classification(Predictions& predictions) {
  predictions.predicted = map_to_vector(predictions.sample_indices,
                                        [](std::size_t i) { return get_well(i).balanced_class; });
  predictions.labels_by_rule = {map_to_vector(
      predictions.sample_indices, [](std::size_t i) { return get_well(i).argmax_class; })};
  for (const std::uint32_t i : predictions.sample_indices) {
    const double high = get_well(i).high_probability;
    predictions.probabilities.append_range(std::array{0.875 - high, 0.125, high});
  }
}

// From a base of equal odds, X1 contributes one quarter of each sample's log probability, and X2
// three quarters.
ShapValues make_class_shap(const Predictions& predictions, std::size_t class_index) {
  ShapValues shap{.method = "exact",
                  .sample_indices = predictions.sample_indices,
                  .contributions = {{}, {}},
                  .interactions = {{1, 0.5}, {0.5, 2}}};
  shap.values.assign(2, {predictions.sample_indices.begin(), predictions.sample_indices.end()});
  for (std::size_t i = 0; i < predictions.sample_indices.size(); ++i) {
    const double total = std::log(predictions.probabilities[3 * i + class_index]);
    shap.contributions[0].push_back(total / 4);
    shap.contributions[1].push_back(total * 3 / 4);
  }
  return shap;
}

void convert_to_classification(Trial& trial) {
  trial.scores = make_class_scores(ml::get_score_value(trial.scores, "test", "rmse") / 10,
                                   trial.is_baseline ? 0.5 : 0.85);
  trial.shap = {};
  for (Predictions& predictions : trial.preview_predictions) convert_to_classification(predictions);
  if (trial.predictions.empty()) return;
  for (Predictions& predictions : trial.predictions) convert_to_classification(predictions);
  for (const std::size_t class_index : make_indices(3))
    trial.class_shap.push_back(make_class_shap(trial.predictions.back(), class_index));
  trial.importances = {{0.25, 0.01}, {0.75, 0.04}};
}

}  // namespace

Result make_classification_fixture() {
  Result result = make_result_fixture({.has_time = false});
  Analysis& analysis = result.analyses[0];
  analysis.target.name = "As";
  analysis.target.unit = "µg/L";
  analysis.target.guideline = "10";
  analysis.split = "stratified:0.75";
  analysis.classes = {{"low", "medium", "high"}, {5, 10}, 2, "balanced", {"likeliest"}};
  for (const std::uint32_t i : make_indices(analysis.samples.size())) {
    analysis.samples[i].observed = get_well(i).observed;
    analysis.samples[i].longitude = 10 + i % 5;
    analysis.samples[i].latitude = 58 + i % 5;
  }
  for (Trial& trial : analysis.trials) convert_to_classification(trial);
  analysis.ablations = {{"probe", {1}, make_class_scores(0.7, 0.63)},
                        {"location", {0}, make_class_scores(0.3, 0.8)}};
  const std::vector summaries(4, analysis.target.summaries[0]);
  analysis.breakdown = {
      "source", {{"Borehole", 30, {18, 6, 6}, summaries}, {"Stream", 10, {2, 2, 6}, summaries}}};
  return result;
}

}  // namespace thalweg::study
