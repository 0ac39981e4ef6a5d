#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "base/parallel.hpp"
#include "ml/explain/branch.hpp"
#include "ml/explain/quadrature.hpp"
#include "ml/explain/shap.hpp"

namespace thalweg::ml {
namespace {

struct alignas(64) RowBlockValues : std::array<double, shap_block_size> {};

double compute_cover_fraction(const Node& parent, bool is_left) {
  const Node* left = &parent + parent.left_offset;
  return left[is_left ? 0 : 1].cover / (left[0].cover + left[1].cover);
}

double compute_expected_value(const Tree& tree, std::size_t output) {
  std::vector<double> means(tree.nodes.size());
  for (std::size_t i = tree.nodes.size(); i-- > 0;) {
    const Node& node = tree.nodes[i];
    means[i] = tree.value(i, output);
    if (node.is_leaf()) continue;
    means[i] = compute_cover_fraction(node, true) * means[i + node.left_offset] +
               compute_cover_fraction(node, false) * means[i + node.left_offset + 1];
  }
  return means[0];
}

// Traverses trees depth first for a block of rows. It uses an explicit stack, since a tree may be
// deep.
class PathDependentTreeWalker {
 public:
  PathDependentTreeWalker(const TreeShapInput& shap_input, const Matrix& rows, std::size_t begin,
                          std::size_t end, std::span<const QuadraturePoint> points)
      : shap_input_(shap_input),
        row_count_(end - begin),
        points_(points),
        feature_values_(rows.columns.size()),
        contributions_(feature_values_.size()) {
    for (std::size_t feature = 0; feature < feature_values_.size(); ++feature) {
      std::copy_n(rows.columns[feature] + begin, row_count_, feature_values_[feature].begin());
    }
    Level& root = add_level();
    root.follows_path.fill(1);
    std::ranges::fill(root.products, root.follows_path);
    last_split_by_feature_.assign(feature_values_.size(), &root);
  }

  void add_tree(const Tree& tree) {
    Level* level = &levels_[0];
    level->reset(0);
    while (level != &levels_[0] || !level->is_done(tree)) {
      level = level->is_done(tree) ? ascend(tree, *level) : descend(tree, *level);
    }
  }

  std::span<const double> get_contributions(std::size_t feature) const {
    return {contributions_[feature].data(), row_count_};
  }

 private:
  // A node on the current path, and the branch that led to it.
  struct Level {
    RowBlockValues follows_path;
    std::vector<RowBlockValues> products, totals;
    std::vector<BranchFactors> factors;
    Level *parent_level = nullptr, *child_level = nullptr;
    // The nearest ancestor level that split on the same feature.
    const Level* previous_split = nullptr;
    Branch branch{};
    double cover = 1;  // The product of that feature's cover fractions on the path.
    std::uint32_t node = 0, children_done = 0;

    void reset(std::uint32_t index) {
      node = index;
      children_done = 0;
    }
    bool is_done(const Tree& tree) const {
      return children_done == 2 || tree.nodes[node].is_leaf();
    }
  };

  Level& add_level() {
    const std::vector<RowBlockValues> blocks(points_.size());
    return levels_.emplace_back(
        Level{{}, blocks, blocks, std::vector<BranchFactors>(points_.size())});
  }

  void set_factors(Level& level) const {
    const double previous_cover = level.previous_split->cover, current_cover = level.cover;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const auto [t, weight] = points_[i];
      const double inverse_previous_factor = 1 / (t + (1 - t) * previous_cover),
                   factor = t + (1 - t) * current_cover;
      const double previous_weight = (1 - previous_cover) * inverse_previous_factor;
      level.factors[i] = {factor * inverse_previous_factor,
                          (1 - t) * current_cover * inverse_previous_factor,
                          weight * ((1 - current_cover) / factor - previous_weight),
                          weight * (-1 / (1 - t) - previous_weight)};
    }
  }

  void apply_split(const Tree& tree, const Node& node, bool is_left, const Branch& branch) const {
    const double* x = feature_values_[node.feature].data();
    if (node.category_set == 0)
      return apply_numeric_split(branch, x, node.threshold, node.default_left, is_left);
    for (std::size_t row = 0; row < row_count_; ++row) {
      branch.follows_path[row] =
          tree.goes_left(node, x[row]) == is_left ? branch.followed_before[row] : 0;
    }
  }

  Level* descend(const Tree& tree, Level& parent_level) {
    if (parent_level.child_level == nullptr) parent_level.child_level = &add_level();
    Level& level = *parent_level.child_level;
    const Node& parent = tree.nodes[parent_level.node];
    const bool is_left = parent_level.children_done == 0;
    if (is_left) {
      for (RowBlockValues& total : parent_level.totals) std::fill_n(total.begin(), row_count_, 0);
    }
    level.reset(parent_level.node + parent.left_offset + parent_level.children_done++);
    level.parent_level = &parent_level;
    level.previous_split = std::exchange(last_split_by_feature_[parent.feature], &level);
    level.branch = {row_count_, level.factors, compute_cover_fraction(parent, is_left),
                    level.previous_split->follows_path.data(), level.follows_path.data()};
    level.cover = level.previous_split->cover * level.branch.cover_fraction;
    if (parent.feature == shap_input_.conditioned_feature) {
      const double fraction = level.branch.cover_fraction;
      std::ranges::fill(level.factors, shap_input_.is_conditioned_present
                                           ? BranchFactors{1, 0, 0, 0}
                                           : BranchFactors{fraction, fraction, 0, 0});
    } else {
      set_factors(level);
    }
    apply_split(tree, parent, is_left, level.branch);
    propagate_products(level.branch, parent_level.products[0].data(), level.products[0].data());
    return &level;
  }

  Level* ascend(const Tree& tree, const Level& level) {
    const std::uint32_t feature = tree.nodes[level.parent_level->node].feature;
    const bool is_leaf = tree.nodes[level.node].is_leaf();
    accumulate_contributions(level.branch, (is_leaf ? level.products : level.totals)[0].data(),
                             is_leaf ? tree.value(level.node, shap_input_.output) : 1,
                             level.parent_level->totals[0].data(), contributions_[feature].data());
    last_split_by_feature_[feature] = level.previous_split;
    return level.parent_level;
  }

  const TreeShapInput& shap_input_;
  std::size_t row_count_;
  std::span<const QuadraturePoint> points_;
  std::vector<RowBlockValues> feature_values_, contributions_;
  std::deque<Level> levels_;
  std::vector<const Level*> last_split_by_feature_;  // One per feature.
};

}  // namespace

Explanation compute_path_dependent_shap(const TreeShapInput& shap_input, const Matrix& rows) {
  Explanation explanation{.method = "exact, path-dependent",
                          .base_value = shap_input.group.base_scores[shap_input.output]};
  explanation.contributions.assign(rows.columns.size(), std::vector<double>(rows.row_count));
  std::vector<const Tree*> trees;
  std::size_t depth = 0;
  for (const Tree& tree : shap_input.group.trees) {
    const auto is_fixed = [&](const Node& node) {
      return !node.is_leaf() && node.feature == shap_input.conditioned_feature;
    };
    if (shap_input.conditioned_feature && std::ranges::none_of(tree.nodes, is_fixed)) continue;
    trees.push_back(&tree);
    explanation.base_value += compute_expected_value(tree, shap_input.output);
    depth = std::max(depth, tree.compute_depth());
  }
  explanation.base_value /= shap_input.divisor;
  const std::vector<QuadraturePoint> points = make_quadrature(std::min(depth, rows.columns.size()));

  // A row's values do not depend on its block, so few rows use smaller blocks, to occupy more
  // threads.
  const std::size_t block_size =
      rows.row_count > 2 * shap_block_size ? shap_block_size : shap_block_size / 2;
  parallel_for_blocks(rows.row_count, block_size, [&](std::size_t begin, std::size_t end) {
    PathDependentTreeWalker walker(shap_input, rows, begin, end, points);
    for (const Tree* tree : trees) walker.add_tree(*tree);
    for (std::size_t feature = 0; feature < rows.columns.size(); ++feature) {
      std::ranges::transform(
          walker.get_contributions(feature), &explanation.contributions[feature][begin],
          [&](double contribution) { return contribution / shap_input.divisor; });
    }
  });
  return explanation;
}

}  // namespace thalweg::ml
