// SHAP values of a blend. All components use interventional SHAP with the same background rows, so
// their values add.
#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/explain/coalition_predictor.hpp"
#include "ml/explain/shap.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

using ContributionColumns = std::vector<std::vector<double>>;

// Interventional TreeSHAP. A coalition reaches a leaf only if one set of features comes from the
// explained row (present) and another from the background row (absent). A present feature gains the
// leaf's value in the permutations where it is the last present feature and precedes all absent
// ones; an absent feature loses the value symmetrically.
class InterventionalTreeWalker {
 public:
  InterventionalTreeWalker(std::size_t feature_count, std::size_t depth)
      : shap_values(feature_count),
        sources_(feature_count),
        shapley_weights_(depth + 1, std::vector<double>(depth + 1)) {
    for (std::size_t present_count = 1; present_count <= depth; ++present_count) {
      shapley_weights_[present_count][0] = 1.0 / present_count;
      for (std::size_t absent_count = 1; absent_count <= depth; ++absent_count)
        shapley_weights_[present_count][absent_count] =
            shapley_weights_[present_count][absent_count - 1] * absent_count /
            (present_count + absent_count);
    }
  }

  void add_tree(const Tree& tree, const std::uint8_t* row_left,
                const std::uint8_t* background_left) {
    tree_ = &tree;
    goes_left_ = {row_left, background_left};
    descend(0, 0, 0);
  }

  std::vector<double> shap_values;

 private:
  enum FeatureSource : std::uint8_t { unassigned, from_row, from_background };
  struct SubtreeSums {
    double positive, negative;
  };

  SubtreeSums descend(std::uint32_t node_index, std::size_t present_count,
                      std::size_t absent_count) {
    for (const Node* node = &tree_->nodes[node_index]; !node->is_leaf();
         node = &tree_->nodes[node_index]) {
      FeatureSource& source = sources_[node->feature];
      if (goes_left_[0][node_index] == goes_left_[1][node_index] || source != unassigned) {
        node_index += node->left_offset + !goes_left_[source == from_background][node_index];
        continue;
      }
      source = from_row;
      const SubtreeSums if_present =
          descend(node_index + node->left_offset + !goes_left_[0][node_index], present_count + 1,
                  absent_count);
      source = from_background;
      const SubtreeSums if_absent =
          descend(node_index + node->left_offset + !goes_left_[1][node_index], present_count,
                  absent_count + 1);
      source = unassigned;
      shap_values[node->feature] += if_present.positive - if_absent.negative;
      return {if_present.positive + if_absent.positive, if_present.negative + if_absent.negative};
    }
    return {tree_->value(node_index) * shapley_weights_[present_count][absent_count],
            tree_->value(node_index) * shapley_weights_[absent_count][present_count]};
  }

  const Tree* tree_ = nullptr;
  std::array<const std::uint8_t*, 2> goes_left_{};
  std::vector<FeatureSource> sources_;
  ContributionColumns shapley_weights_;
};

void add_ensemble_shap_values(const Ensemble& ensemble, double weight, const Matrix& rows,
                              const Matrix& background, ContributionColumns& contributions) {
  const std::vector<Tree>& trees = ensemble.groups[0].trees;
  if (trees.empty()) return;
  const std::size_t depth =
      std::min(std::ranges::max(map_to_vector(trees, &Tree::compute_depth)), contributions.size());
  const auto background_directions = map_to_vector(
      make_indices(background.row_count),
      [&](RowIndex row) { return compute_node_directions(ensemble, background, row)[0]; });
  parallel_for_blocks(rows.row_count, 8, [&](std::size_t begin, std::size_t end) {
    InterventionalTreeWalker walker(contributions.size(), depth);
    for (std::size_t row = begin; row < end; ++row) {
      const std::vector<std::uint8_t> row_directions =
          compute_node_directions(ensemble, rows, row)[0];
      for (std::size_t i = 0, offset = 0; i < trees.size(); offset += trees[i++].nodes.size()) {
        for (const auto& background_row : background_directions)
          walker.add_tree(trees[i], &row_directions[offset], &background_row[offset]);
      }
      for (std::size_t feature = 0; feature < contributions.size(); ++feature)
        contributions[feature][row] += std::exchange(walker.shap_values[feature], 0) * weight /
                                       ensemble.get_divisor() / background_directions.size();
    }
  });
}

void add_linear_shap_values(const LinearOutput& linear, double weight, const Matrix& rows,
                            const Matrix& background, ContributionColumns& contributions) {
  for (std::size_t feature = 0; feature < contributions.size(); ++feature) {
    const auto evaluate_term = [&](double x) { return linear.terms[feature].evaluate(x); };
    const double background_mean =
        stats::Moments::compute(
            map_to_vector(std::span(background.columns[feature], background.row_count),
                          evaluate_term))
            .mean;
    for (std::size_t row = 0; row < rows.row_count; ++row)
      contributions[feature][row] +=
          weight * (evaluate_term(rows.columns[feature][row]) - background_mean);
  }
}

// Features without basis terms are removed first, since they would only lengthen the products.
void add_kernel_shap_values(KernelModel model, double weight, const Matrix& rows,
                            const Matrix& background, ContributionColumns& contributions) {
  const auto used_features = filter_to_vector(
      make_indices(contributions.size()), [&](std::size_t i) { return !model.basis[i].empty(); });
  if (used_features.empty()) return;
  model.basis = gather(model.basis, used_features);
  const Explanation kernel_explanation = compute_kernel_machine_shap(
      model, {rows.row_count, gather(rows.columns, used_features)},
      {background.row_count, gather(background.columns, used_features)});
  for (std::size_t i = 0; i < used_features.size(); ++i) {
    for (std::size_t row = 0; row < rows.row_count; ++row)
      contributions[used_features[i]][row] += weight * kernel_explanation.contributions[i][row];
  }
}

}  // namespace

Explanation compute_blend_shap(const Blend& blend, const Matrix& rows, const Matrix& background) {
  Explanation explanation{fmt::format("exact, against {} background rows", background.row_count),
                          stats::Moments::compute(blend.predict(background)).mean};
  ContributionColumns& contributions = explanation.contributions =
      ContributionColumns(rows.columns.size(), std::vector<double>(rows.row_count));
  for (const Blend::Member& member : blend.members) {
    if (member.weight == 0) continue;
    if (member.has_linear())
      add_linear_shap_values(member.linear.outputs[0], member.weight, rows, background,
                             contributions);
    if (member.has_kernel())
      add_kernel_shap_values(member.kernel, member.weight, rows, background, contributions);
    if (member.has_trees())
      add_ensemble_shap_values(member.trees, member.weight, rows, background, contributions);
  }
  return explanation;
}

}  // namespace thalweg::ml
