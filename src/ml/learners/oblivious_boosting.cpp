#include "ml/learners/oblivious_boosting.hpp"

#include <cmath>
#include <optional>

#include "base/sequence.hpp"
#include "ml/learners/category_statistics.hpp"
#include "ml/learners/ordered_boosting.hpp"

namespace thalweg::ml {
namespace {

double compute_gradient_rms(const Gradients& gradients) {
  const double sum_squares = sum_over_rows(gradients.row_count(), [&](RowIndex row) {
    return gradients.sum_over_outputs(row, [](GradientPair gradient_pair) {
      return gradient_pair.gradient * gradient_pair.gradient;
    });
  });
  return std::sqrt(sum_squares / gradients.row_count());
}

double compute_mean_magnitude(const auto& items, auto get_value) {
  double total = 0;
  for (const auto& item : items) total += std::abs(std::invoke(get_value, item));
  return total / items.size();
}

// Returns nearly 1 until `cumulative_learning_rate` reaches log(`row_count`), and nearly 0
// afterwards.
double compute_noise_decay(std::size_t row_count, double cumulative_learning_rate) {
  const double odds = row_count * std::exp(-cumulative_learning_rate);
  return odds / (1 + odds);
}

std::vector<double> compute_leaf_covers(const TrainingSet& data, LeafAssignment leaves,
                                        std::span<const RowIndex> all_rows) {
  return leaves.accumulate_by_leaf<double>(
      all_rows, 1, [&](RowIndex row, std::size_t, double* cover) { *cover += data.weight(row); });
}

}  // namespace

Ensemble fit_oblivious_boosting(const TrainingSet& data, ObliviousBoostingParams params,
                                Random random) {
  const Loss loss(data);
  const std::vector<RowIndex> all_rows = make_indices(data.row_count());
  std::vector<RowIndex> order = all_rows;
  if (!params.keeps_row_order) random.shuffle(order);
  params.tree.score_params.l2 *= data.compute_total_weight() / data.row_count();
  const LeafEstimator leaf_estimator{params.learning_rate, params.tree.score_params.l2,
                                     params.newton_step_count};
  const CategoryStatistics statistics(data, order, params.max_one_hot_size);
  const BinnedFeatures features(statistics.columns(), params.binning,
                                {.max_depth = params.tree.depth});
  ObliviousGrower grower(features, params.tree, random.derive_stream("levels"));

  TreeGroup tree_group{data.task_type() == TaskType::regression
                           ? loss.compute_base_scores()
                           : std::vector<double>(loss.output_count())};
  std::optional<OrderedBoosting> ordered;
  if (params.tree.score_params.is_ordered) ordered.emplace(loss, order, tree_group.base_scores);
  std::vector<double> raw = loss.repeat_for_rows(tree_group.base_scores), probabilities,
                      leaf_values;
  Gradients gradients(data.row_count(), loss.output_count());
  gradients.sampled_rows = all_rows;
  for (int round = 0; round < params.round_count; ++round) {
    data.throw_if_cancelled();
    const std::span<const double> fitted = loss.apply_inverse_link(raw, probabilities);
    loss.compute_gradients(fitted, 0, gradients);
    const double noise = params.random_strength * compute_gradient_rms(gradients) *
                         compute_noise_decay(data.row_count(), round * params.learning_rate);
    params.sample_rows(round == 0
                           ? compute_mean_magnitude(gradients.get_output(), &GradientPair::gradient)
                           : compute_mean_magnitude(leaf_values, std::identity()),
                       random, gradients);
    grower.grow(ordered ? ordered->compute_gradients(gradients) : gradients, noise);

    // The sample only determines the splits. Leaf values are estimated from all rows.
    const LeafAssignment leaves{grower.leaf_count(), grower.leaf_indices()};
    leaf_values = leaf_estimator.compute_leaf_values(loss, leaves, all_rows, fitted);
    leaves.add_leaf_values(raw, leaf_values);
    if (ordered) ordered->update(leaves, leaf_estimator);
    statistics.restore_original_features(tree_group.trees.emplace_back(
        grower.build_tree(leaf_values, compute_leaf_covers(data, leaves, all_rows))));
  }
  return Ensemble::from_group(Ensemble::Aggregation::sum, data.class_count, std::move(tree_group));
}

}  // namespace thalweg::ml
