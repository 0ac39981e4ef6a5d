#include "analyses/study/evaluation/collinearity.hpp"

#include <algorithm>
#include <cmath>

#include "analyses/study/result_queries.hpp"
#include "analyses/study/variable_values.hpp"
#include "base/sequence.hpp"
#include "features/variables/correlations.hpp"

namespace thalweg::study {
namespace {

// The minimum absolute Spearman correlation of a CorrelatedPair.
constexpr double min_pair_correlation = 0.7;
// With fewer paired samples, a high correlation is often spurious.
constexpr std::size_t min_paired_sample_count = 10;

constexpr std::size_t max_collinearity_inputs = 20;

// Returns the best trial's most important numeric inputs, with holdout samples set to NaN.
std::vector<features::VariableValues> get_important_training_inputs(const Analysis& first_split,
                                                                    const Analysis& analysis) {
  const Trial& best_trial = get_best_trial(analysis);
  std::vector<features::VariableValues> inputs;
  for (const auto& [position, mean_absolute_shap] : compute_shap_importances(best_trial)) {
    const Variable& input = get_trial_input(analysis, best_trial, position);
    const auto match = std::ranges::find(first_split.inputs, input.name, &Variable::name);
    if (mean_absolute_shap == 0 || match == first_split.inputs.end() || !input.categories.empty() ||
        inputs.size() == max_collinearity_inputs)
      continue;
    features::VariableValues& variable = inputs.emplace_back(
        get_variable_values(first_split, 1 + (match - first_split.inputs.begin())));
    for (const std::size_t i : make_indices(variable.values.size())) {
      if (analysis.samples[first_split.measurements.sample_indices[i]].is_test)
        variable.values[i] = missing_value;
    }
  }
  return inputs;
}

}  // namespace

std::vector<CorrelatedPair> find_correlated_pairs(const Result& result, const Analysis& analysis) {
  const Analysis& first_split = find_first_split(result, analysis);
  if (first_split.measurements.sample_indices.empty()) return {};
  const std::vector<features::VariableValues> inputs =
      get_important_training_inputs(first_split, analysis);
  const features::CorrelationMatrix correlations = features::compute_correlations(inputs);
  std::vector<CorrelatedPair> pairs;
  for (std::size_t first = 0; first < inputs.size(); ++first) {
    for (std::size_t second = first + 1; second < inputs.size(); ++second) {
      const features::Correlation& pair = correlations[first][second];
      if (pair.sample_count >= min_paired_sample_count &&
          std::abs(pair.spearman) >= min_pair_correlation)
        pairs.push_back({inputs[first].name, inputs[second].name, pair.spearman});
    }
  }
  return pairs;
}

}  // namespace thalweg::study
