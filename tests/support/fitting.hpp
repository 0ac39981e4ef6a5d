#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "ml/learners/registry.hpp"
#include "pipeline/model.hpp"
#include "support/dataset.hpp"

namespace thalweg {

// Returns a model with an uncalibrated postprocessor and no preprocessing.
inline pipeline::Model fit_test_model(const std::string& name, const TestDataset& data,
                                      const ml::Parameters& parameters = {}, std::uint64_t seed = 0,
                                      const std::vector<double>& weights = {}) {
  const TrainingColumns columns(data);
  const ml::TrainingSet set{.features = columns.features,
                            .target = data.y,
                            .weights = weights,
                            .class_count = data.class_count};
  const std::vector<RowIndex> background_rows = subsample(data.y.size(), 4);
  pipeline::Model model{
      .learner = name,
      .class_names = map_to_vector(make_indices(data.class_count),
                                   [](int index) { return std::to_string(index); }),
      .features = std::vector<features::FeatureEncoder>(data.x.size()),
      .imputer_scalers = std::vector<features::ImputerScaler>(data.x.size()),
      .predictor = ml::make_learner(name, parameters)->fit(set, Random(seed)),
      .background = map_to_vector(
          data.x, [&](const std::vector<double>& x) { return gather(x, background_rows); })};
  model.postprocessor.calibration = {
      .offsets = std::vector<double>(data.class_count),
      .input_is_probability = model.predictor.predicts_probabilities()};
  model.postprocessor.decision_rule.weights.assign(data.class_count, 1);
  return model;
}

inline ml::Ensemble fit_test_ensemble(const std::string& name, const TestDataset& data,
                                      const ml::Parameters& parameters = {}, std::uint64_t seed = 0,
                                      const std::vector<double>& weights = {}) {
  return fit_test_model(name, data, parameters, seed, weights).predictor.get<ml::Ensemble>();
}

// Returns parameters for a small ensemble, to keep tests with many fits fast.
inline ml::Parameters make_small_ensemble_parameters(const std::string& name) {
  const std::string_view option = ml::get_learner_traits(name).round_count_option;
  if (option.empty()) return {};
  return {{std::string(option), "12"}};
}

// Returns the names of the learners whose predictor is a tree ensemble.
inline std::vector<std::string> list_tree_learners() {
  return filter_to_vector(ml::list_learner_names(), [](const std::string& name) {
    return fit_test_model(name, make_edge_case_dataset(10, 2, 0),
                          make_small_ensemble_parameters(name))
               .predictor.count_rounds() > 0;
  });
}

}  // namespace thalweg
