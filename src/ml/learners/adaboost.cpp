// AdaBoost: each round increases the weights of the rows that the previous tree predicted badly.
// Regression (AdaBoost.R2) fits each tree to a weighted bootstrap sample and predicts the weighted
// median. Classification (SAMME) predicts by weighted vote.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sequence.hpp"
#include "ml/learners/cart.hpp"
#include "ml/learners/common_options.hpp"
#include "ml/learners/learner.hpp"
#include "ml/learners/row_sampling.hpp"

namespace thalweg::ml {
namespace {

// Returns integer weights, so that the weighted median does not depend on the order of summation.
std::vector<std::int32_t> quantize_estimator_weights(std::span<const double> estimator_weights) {
  const double total = std::accumulate(estimator_weights.begin(), estimator_weights.end(), 0.0);
  return map_to_vector(estimator_weights, [&](double estimator_weight) {
    return 1 + static_cast<std::int32_t>(estimator_weight / total * (1 << 29));
  });
}

std::size_t get_majority_class(const Tree& tree, std::size_t node) {
  const auto class_fractions =
      std::span(tree.values).subspan(node * tree.output_count, tree.output_count);
  return std::ranges::max_element(class_fractions) - class_fractions.begin();
}

// Replaces each leaf's values by SAMME logits: `tree_weight` for the majority class and
// -`tree_weight` / (K - 1) for each other class, both divided by K - 1, for K classes.
void assign_samme_logits(Tree& tree, double tree_weight) {
  const double other_class_count = tree.output_count - 1;
  for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
    const std::size_t majority_class = get_majority_class(tree, node);
    for (std::size_t i = 0; i < tree.output_count; ++i)
      tree.values[node * tree.output_count + i] =
          tree_weight / other_class_count * (i == majority_class ? 1 : -1 / other_class_count);
  }
}

Ensemble make_adaboost_ensemble(std::vector<Tree> trees, std::span<const double> estimator_weights,
                                std::size_t class_count) {
  const bool is_regression = get_task_type(class_count) == TaskType::regression;
  const auto aggregation =
      is_regression ? Ensemble::Aggregation::weighted_median : Ensemble::Aggregation::weighted_mean;
  Ensemble ensemble = Ensemble::from_group(
      aggregation, class_count, {std::vector<double>(trees[0].output_count), std::move(trees)});
  ensemble.tree_weights = quantize_estimator_weights(estimator_weights);
  for (std::size_t i = 0; !is_regression && i < estimator_weights.size(); ++i)
    assign_samme_logits(ensemble.groups[0].trees[i], ensemble.tree_weights[i]);
  return ensemble;
}

class AdaBoost final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "adaboost",
        .title = "AdaBoost",
        .description =
            "Thalweg's implementation of AdaBoost.R2 (Drucker 1997), and for classes SAMME (Zhu et "
            "al. 2009), with scikit-learn's defaults. Its scores fall within the original's spread "
            "over seeds.",
        .publication = {Publication{
                            "Drucker 1997",
                            "Drucker, H. (1997). Improving regressors using boosting techniques. "
                            "International Conference on Machine Learning, 107–115."},
                        Publication{
                            "Zhu et al. 2009",
                            "Zhu, J., Zou, H., Rosset, S. and Hastie, T. (2009). Multi-class "
                            "AdaBoost. Statistics and Its Interface 2, 349–360."}},
        .value_labels = {{"max_depth", "0", "3 (1 for classes)"}},
        .uses_offset = false,  // A weighted median is not additive.
        .round_count_option = "n_estimators",
        .size_limits = {SizeLimits{.max_default_cells = 1'000'000},
                        SizeLimits{.max_default_cells = 2'000'000}},
    };
  }

  std::vector<Option> get_options() override {
    std::vector<Option> all_options =
        cart_.append_options({make_tree_count_option("n_estimators", round_count_),
                              make_learning_rate_option(&learning_rate_),
                              {"loss",
                               &loss_,
                               "How a row's error, as a share of the largest, counts.",
                               {},
                               {"linear", "square", "exponential"}}});
    *std::ranges::find(all_options, "max_depth", &Option::name) = {
        "max_depth", &cart_.limits.max_depth,
        "Most splits from the root to a leaf; 0 for 3, or for classes 1.", at_least(0)};
    return all_options;
  }

  void validate() const override { cart_.validate(get_traits().name); }
  std::size_t get_min_rows_to_split() const override { return cart_.get_min_rows_to_split(); }

  std::vector<SearchDimension> get_search_space() const override {
    return {{"n_estimators", {"10", "25", "50", "100"}},
            {"learning_rate", {"0.1", "0.3", "1"}},
            {"loss", {"linear", "square", "exponential"}},
            {"max_depth", {"3", "5", "8", "none"}}};
  }

  Predictor fit_predictor(const TrainingSet& data, Random random) const override {
    TreeParams params = cart_.make_tree_params(data);
    if (params.limits.max_depth == 0)
      params.limits.max_depth = data.task_type() == TaskType::regression ? 3 : 1;
    const BinnedFeatures features(data.features, params.binning, params.limits);
    NodewiseGrower grower(features, params);
    const ImpurityCriterion impurity(data);
    Gradients gradients = impurity.make_gradients();
    const double other_class_count = std::max(data.class_count - 1.0, 1.0),
                 chance_error = other_class_count / (other_class_count + 1);
    std::vector<double> weights = map_to_vector(make_indices(data.row_count()),
                                                [&](RowIndex row) { return data.weight(row); }),
                        estimator_weights;
    std::vector<Tree> trees;
    for (int round = 0; round < round_count_; ++round) {
      data.throw_if_cancelled();
      Tree tree = impurity.grow_tree(
          grower,
          data.task_type() == TaskType::classification
              ? weights
              : draw_bootstrap_counts(data.row_count(), data.row_count(), weights, random),
          gradients, random);
      const std::vector<double> losses =
          compute_row_losses(tree, grower.compute_leaf_indices(), data);
      const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
      const double error =
          std::inner_product(weights.begin(), weights.end(), losses.begin(), 0.0) / total;
      // Discard a tree that is no better than chance, unless it is the first. Stop after a tree
      // with no error.
      if (error >= chance_error && round > 0) break;
      const bool is_last = error <= 0 || error >= chance_error;
      trees.push_back(std::move(tree));
      estimator_weights.push_back(
          is_last ? 1 : learning_rate_ * std::log(other_class_count * (1 - error) / error));
      if (is_last) break;
      for (RowIndex row = 0; row < data.row_count(); ++row)
        weights[row] *= std::exp(-estimator_weights.back() * (1 - losses[row])) / total;
    }
    return make_adaboost_ensemble(std::move(trees), estimator_weights, data.class_count);
  }

 private:
  // Returns each row's loss, in [0, 1].
  std::vector<double> compute_row_losses(const Tree& tree,
                                         std::span<const std::uint32_t> leaf_indices,
                                         const TrainingSet& data) const {
    std::vector<double> losses(data.row_count());
    std::ranges::transform(leaf_indices, data.target, losses.begin(),
                           [&](std::uint32_t leaf, double observed) {
                             return data.task_type() == TaskType::classification
                                        ? get_majority_class(tree, leaf) != observed
                                        : std::abs(tree.value(leaf) - observed);
                           });
    if (data.task_type() == TaskType::classification) return losses;
    const double max_loss = std::ranges::max(losses);
    const bool is_square = loss_ == "square", is_exponential = loss_ == "exponential";
    for (double& loss : losses) {
      if (max_loss > 0) loss /= max_loss;
      if (is_square) loss *= loss;
      if (is_exponential) loss = -std::expm1(-loss);
    }
    return losses;
  }

  CartParams cart_{.limits = {.max_depth = 0}};
  int round_count_ = 50;
  double learning_rate_ = 1;
  std::string loss_ = "linear";
};

}  // namespace

std::unique_ptr<Learner> make_adaboost() { return std::make_unique<AdaBoost>(); }

}  // namespace thalweg::ml
