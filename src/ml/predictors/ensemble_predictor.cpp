#include "ml/predictors/ensemble_predictor.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "platform/memory.hpp"

namespace thalweg::ml {
namespace {

void for_each_block(std::size_t row_count, std::size_t block_rows, const auto& task) {
  row_count <= block_rows ? task(0, row_count) : parallel_for_blocks(row_count, block_rows, task);
}

// Adds in tree order, so that a row's total does not depend on the traversal method.
template <std::size_t tree_count = Tree::interleave_count>
void accumulate_leaf_values(const auto& block, std::size_t row_count, auto output_count,
                            std::size_t output, double* totals, std::size_t stride) {
  if constexpr (tree_count > 1) {
    if (block.tree_count < tree_count)
      return accumulate_leaf_values<tree_count - 1>(block, row_count, output_count, output, totals,
                                                    stride);
  }
  const auto values = block.values;
  for (std::size_t row = 0; row < row_count; ++row) {
    double total = totals[row * stride];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < tree_count; ++i)
      total += values[i][block.slots[i][row] * output_count + (output_count == 1 ? 0 : output)];
    totals[row * stride] = total;
  }
}

// Writes each row's outputs of `group` to `totals`, starting at index `row * stride`.
void predict_group(const TreeGroup& group, const LeafIndexPredictor& leaf_predictor,
                   const Matrix& features, double* totals, std::size_t stride) {
  const std::size_t output_count = group.base_scores.size();
  const auto add_block = [&](std::size_t first, std::size_t row_count, const auto& block) {
    double* block_totals = totals + first * stride;
    if (output_count == 1)
      return accumulate_leaf_values(block, row_count, std::integral_constant<std::size_t, 1>(), 0,
                                    block_totals, stride);
    for (std::size_t output = 0; output < output_count; ++output)
      accumulate_leaf_values(block, row_count, output_count, output, block_totals + output, stride);
  };
  for_each_block(features.row_count, leaf_predictor.get_batch_size(),
                 [&](std::size_t begin, std::size_t end) {
                   for (std::size_t output = 0; output < output_count; ++output) {
                     for (std::size_t row = begin; row < end; ++row)
                       totals[row * stride + output] = group.base_scores[output];
                   }
                   leaf_predictor.visit_leaves(features, begin, end, add_block);
                 });
}

// Returns `stride` values per row. The outputs of `groups` are the last ones, and any others are 0.
std::vector<double> sum_tree_outputs(std::span<const TreeGroup> groups,
                                     std::span<const LeafIndexPredictor> leaf_predictors,
                                     const Matrix& features, std::size_t stride) {
  std::vector<double> totals;
  platform::reserve_with_huge_pages(totals, features.row_count * stride);
  totals.resize(features.row_count * stride);
  if (totals.empty()) return totals;
  for (std::size_t i = leaf_predictors.size(), first = stride; i-- > 0;)
    predict_group(groups[i], leaf_predictors[i], features,
                  &totals[first -= groups[i].base_scores.size()], stride);
  return totals;
}

// Returns the smallest of `values` whose cumulative weight is at least `majority_weight`. Each
// iteration excludes the values on one side of the current candidate.
double compute_weighted_median(std::span<const double> values,
                               std::span<const std::int32_t> weights,
                               std::int32_t majority_weight) {
  double lower_bound = -HUGE_VAL, upper_bound = HUGE_VAL;
  for (const double value : values) {
    if (value <= lower_bound || value >= upper_bound) continue;
    std::int32_t cumulative_weight = 0;
#pragma omp simd reduction(+ : cumulative_weight)
    for (std::size_t i = 0; i < values.size(); ++i)
      cumulative_weight += weights[i] & -(values[i] <= value);
    upper_bound = cumulative_weight >= majority_weight ? value : upper_bound;
    lower_bound = cumulative_weight >= majority_weight ? lower_bound : value;
  }
  return upper_bound;
}

}  // namespace

EnsemblePredictor::EnsemblePredictor(const Ensemble& ensemble, std::size_t row_count)
    : ensemble_(ensemble) {
  const bool needs_only_mean = ensemble.aggregation == Ensemble::Aggregation::normal;
  for (const TreeGroup& group :
       std::span(ensemble.groups).first(needs_only_mean ? 1 : ensemble.groups.size()))
    leaf_predictors_.emplace_back(group.trees, row_count);
}

std::vector<double> EnsemblePredictor::predict(const Matrix& features) const {
  if (ensemble_.aggregation == Ensemble::Aggregation::weighted_median)
    return predict_weighted_medians(features);
  std::vector<double> values =
      sum_tree_outputs(ensemble_.groups, leaf_predictors_, features,
                       std::max(ensemble_.class_count, leaf_predictors_.size()));
  if (const double divisor = ensemble_.get_divisor(); divisor != 1) {
    for (double& value : values) value /= divisor;
  }
  if (ensemble_.aggregation != Ensemble::Aggregation::log_normal) return values;
  for (std::size_t row = 0; row < features.row_count; ++row)
    values[row] = log_normal_mean(values[2 * row], values[2 * row + 1]);
  values.resize(features.row_count);
  return values;
}

std::vector<double> EnsemblePredictor::predict_weighted_medians(const Matrix& features) const {
  const std::size_t tree_count = ensemble_.tree_weights.size();
  const std::int32_t majority_weight = ensemble_.get_majority_weight();
  std::vector<double> medians(features.row_count);
  for_each_block(
      features.row_count, SimdTreeEvaluator::block_rows, [&](std::size_t begin, std::size_t end) {
        std::vector<double> leaf_values((end - begin) * tree_count);
        leaf_predictors_[0].visit_leaves(
            features, begin, end, [&](std::size_t, std::size_t row_count, const auto& block) {
              for (std::size_t i = 0; i < block.tree_count; ++i) {
                for (std::size_t row = 0; row < row_count; ++row)
                  leaf_values[row * tree_count + block.first_tree + i] =
                      block.values[i][block.slots[i][row]];
              }
            });
        for (std::size_t row = begin; row < end; ++row)
          medians[row] =
              compute_weighted_median({&leaf_values[(row - begin) * tree_count], tree_count},
                                      ensemble_.tree_weights, majority_weight);
      });
  return medians;
}

std::vector<double> sum_tree_outputs(const TreeGroup& group, const Matrix& features) {
  const LeafIndexPredictor leaf_predictor(group.trees, features.row_count);
  return sum_tree_outputs({&group, 1}, {&leaf_predictor, 1}, features, group.base_scores.size());
}

}  // namespace thalweg::ml
