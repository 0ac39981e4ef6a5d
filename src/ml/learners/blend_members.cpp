#include "ml/learners/blend_members.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "ml/learners/basis_expansion.hpp"
#include "ml/learners/boosting.hpp"
#include "ml/learners/forest.hpp"
#include "ml/learners/ridge.hpp"
#include "ml/learners/row_sampling.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

constexpr double default_age_half_life = 0.5;

TreeParams make_random_tree_params(double feature_fraction, int min_leaf_rows) {
  return {.binning = {.rule = BinningParams::Rule::percentiles},
          .limits = {.min_rows_per_leaf = min_leaf_rows},
          .ties = {.random_feature_order = true},
          .unseen_missing = {MissingDirection::as_mean, MissingDirection::as_mean},
          .categorical = {.smoothing = 5, .unseen_missing = MissingDirection::larger_child},
          .sampling = {.per_node = feature_fraction,
                       .rounding_offset = 0.5,
                       .resample_if_constant = true},
          .random_threshold = RandomThresholdMode::by_rank};
}

// The leaf count and the round count grow with the number of rows.
Ensemble fit_regularized_boosting(const TrainingSet& data, int round_count, double learning_rate,
                                  Random random) {
  const double size_factor = std::clamp(data.row_count() / 800.0, 1.0, 8.0);
  BoostingParams params{.tree = make_random_tree_params(0.5, 5),
                        .round_count = static_cast<int>(round_count * std::sqrt(size_factor)),
                        .learning_rate = learning_rate};
  params.tree.growth = GrowthPolicy::best_first;
  params.tree.limits.max_leaves = static_cast<int>(8 * size_factor);
  params.tree.penalty.l2 = 3 * data.compute_total_weight() / data.row_count();
  params.sample_rows = [](int, std::span<const RowIndex> rows, Random& stream,
                          Gradients& gradients) {
    sample_rows_without_replacement(rows, 0.7, stream, gradients);
  };
  return fit_boosted_trees(data, params, random);
}

Ensemble fit_with_age_feature(TrainingSet data, auto fit) {
  if (!data.is_in_time_order) return fit(data);
  const std::vector<double> weights = compute_age_weights(data, default_age_half_life);
  const TrainingColumn ages(map_to_vector(make_indices(data.row_count()),
                                          [&](RowIndex row) { return data.relative_age(row); }));
  data.weights = weights;
  data.features.push_back(&ages);
  Ensemble ensemble = fit(data);
  for (Tree& tree : ensemble.groups[0].trees) tree = tree.condition_on(data.features.size() - 1, 0);
  return ensemble;
}

}  // namespace

std::vector<double> compute_age_weights(const TrainingSet& data, double half_life) {
  return map_to_vector(make_indices(data.row_count()), [&](RowIndex row) {
    return data.weight(row) * std::exp2(-data.relative_age(row) / half_life);
  });
}

BasisExpansion make_clipped_basis(const TrainingSet& data, double tail_fraction) {
  BasisExpansion basis = make_standardized_basis(data, min_log_skewness);
  for (std::size_t feature = 0; feature < basis.size(); ++feature) {
    const std::vector<double> observed_values =
        stats::drop_missing(data.features[feature]->values());
    if (data.features[feature]->category_count() > 0 || observed_values.empty()) continue;
    LinearTerm& term = basis[feature].front();
    term.min_value =
        std::max(term.min_value, stats::compute_sample_quantile(observed_values, tail_fraction));
    term.max_value = std::max(term.min_value,
                              stats::compute_sample_quantile(observed_values, 1 - tail_fraction));
  }
  return basis;
}

std::vector<double> compute_huber_weights(const std::vector<double>& residuals) {
  const double threshold =
      2.5 * stats::compute_sample_quantile(
                map_to_vector(residuals, [](double residual) { return std::abs(residual); }), 0.5);
  return map_to_vector(residuals, [&](double residual) {
    return threshold > 0 && std::abs(residual) > threshold ? threshold / std::abs(residual) : 1;
  });
}

Blend::Member fit_trend_and_trees(const TrainingSet& data, Random random) {
  const BasisExpansion basis = make_clipped_basis(data, 0);
  const auto design = expand_basis(basis, data.matrix());
  const std::vector<double> age_weights = compute_age_weights(data, default_age_half_life);
  std::vector<double> weights = age_weights, residuals(data.row_count());
  Ridge trend;
  for (int round = 0; round < 3; ++round) {
    trend = fit_ridge(design, data.target, weights, {});
    std::ranges::transform(data.target, trend.predict(design), residuals.begin(), std::minus());
    std::ranges::transform(age_weights, compute_huber_weights(residuals), weights.begin(),
                           std::multiplies());
  }
  TrainingSet residual_data = data.with_target(residuals);
  residual_data.weights = age_weights;
  return {.name = "linear trend with boosted trees",
          .linear = {{{trend.intercept, apply_coefficients(basis, trend.coefficients)}}},
          .trees = fit_regularized_boosting(residual_data, 100, 0.1, random)};
}

Blend::Member fit_time_weighted_forest(const TrainingSet& data, Random random) {
  constexpr std::size_t tree_count = 100, max_bootstrap_rows = 3000;
  TreeParams params = make_random_tree_params(0.7, 2);
  params.limits.split_until_pure = true;
  return {.name = "extremely randomised trees",
          .trees = fit_with_age_feature(data, [&](const TrainingSet& data_with_age) {
            return grow_forest(
                data_with_age, params, tree_count,
                data_with_age.row_count() > max_bootstrap_rows ? max_bootstrap_rows : 0, random);
          })};
}

Blend::Member fit_time_weighted_boosting(const TrainingSet& data, Random random) {
  return {.name = "boosted trees",
          .trees = fit_with_age_feature(data, [&](const TrainingSet& data_with_age) {
            return fit_regularized_boosting(data_with_age, 150, 0.08, random);
          })};
}

}  // namespace thalweg::ml
