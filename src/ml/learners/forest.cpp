// Random forest (Breiman), extra trees (random thresholds instead of bootstrap samples), and a
// single decision tree.
#include "ml/learners/forest.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <cmath>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/learners/cart.hpp"
#include "ml/learners/common_options.hpp"
#include "ml/learners/row_sampling.hpp"

namespace thalweg::ml {
namespace {

std::vector<double> draw_row_weights(const TrainingSet& data, std::size_t draw_count,
                                     Random& random) {
  if (draw_count > 0)
    return draw_bootstrap_counts(data.row_count(), draw_count, data.weights, random);
  return map_to_vector(make_indices(data.row_count()),
                       [&](RowIndex row) { return data.weight(row); });
}

class Forest : public Learner {
 public:
  void validate() const override { cart_.validate(get_traits().name); }
  std::size_t get_min_rows_to_split() const override { return cart_.get_min_rows_to_split(); }

  Predictor fit_predictor(const TrainingSet& data, Random random) const override {
    CartParams cart = cart_;
    if (cart.max_features == "auto" && data.task_type() == TaskType::classification)
      cart.max_features = "sqrt";
    TreeParams params = cart.make_tree_params(data);
    params.random_threshold = threshold_mode_;
    const std::size_t draw_count = std::max(std::lround(max_samples_ * data.row_count()), 1L);
    params.limits.min_hessian_per_leaf =
        min_weight_fraction_ * (bootstrap_ ? draw_count : data.compute_total_weight());
    return grow_forest(data, params, tree_count_, bootstrap_ ? draw_count : 0, random);
  }

 protected:
  Forest(int tree_count, bool bootstrap) : tree_count_(tree_count), bootstrap_(bootstrap) {}

  Option make_min_weight_fraction_option() {
    return {"min_weight_fraction_leaf", &min_weight_fraction_,
            "Least share of the rows' weight in a leaf.", between(0, 0.5)};
  }

  CartParams cart_;
  int tree_count_;
  bool bootstrap_;
  double max_samples_ = 1, min_weight_fraction_ = 0;
  RandomThresholdMode threshold_mode_ = RandomThresholdMode::none;
};

struct RandomForest : Forest {
  RandomForest() : Forest(100, true) { cart_.max_features = "auto"; }

  std::vector<SearchDimension> get_search_space() const override {
    return {{"max_features", {"0.2", "0.33", "0.5", "0.75", "1.0"}},
            {"min_samples_leaf", {"1", "2", "4", "8"}},
            {"max_depth", {"5", "10", "none"}},
            {"max_samples", {"0.6", "1"}}};
  }

  LearnerTraits get_traits() const override {
    return {
        .name = "random_forest",
        .title = "Random forest",
        .description =
            "Thalweg's implementation of the random forest (Breiman 2001), with scikit-learn's "
            "defaults. Its scores fall within the original's spread over seeds.",
        .publication =
            Publication{"Breiman 2001",
                        "Breiman, L. (2001). Random forests. Machine Learning 45, 5–32."},
        .round_count_option = "n_estimators",
        .size_limits = {SizeLimits{.max_default_cells = 150'000},
                        SizeLimits{.max_default_cells = 500'000}},
        .scheduling_priority = 1,
    };
  }

  std::vector<Option> get_options() override {
    return cart_.append_options(
        {make_tree_count_option("n_estimators", tree_count_),
         {"bootstrap", &bootstrap_, "Whether each tree draws its rows with replacement."},
         make_fraction_option("max_samples", &max_samples_,
                              "Draws for a tree, as a share of the rows."),
         make_min_weight_fraction_option()});
  }
};

struct ExtraTrees final : RandomForest {
  ExtraTrees() {
    bootstrap_ = false;
    threshold_mode_ = RandomThresholdMode::by_value;
  }

  LearnerTraits get_traits() const override {
    return {
        .name = "extra_trees",
        .title = "Extra trees",
        .description =
            "Thalweg's implementation of extremely randomised trees (Geurts et al. 2006), with "
            "scikit-learn's defaults. Its scores fall within the original's spread over seeds.",
        .publication = Publication{"Geurts et al. 2006",
                                   "Geurts, P., Ernst, D. and Wehenkel, L. (2006). Extremely "
                                   "randomized trees. Machine Learning 63, 3–42."},
        .round_count_option = "n_estimators",
        .size_limits = {SizeLimits{.max_default_cells = 150'000},
                        SizeLimits{.max_default_cells = 500'000}},
        .scheduling_priority = 2,
    };
  }
};

struct DecisionTree final : Forest {
  DecisionTree() : Forest(1, false) {}

  std::vector<SearchDimension> get_search_space() const override {
    return {{"max_depth", {"2", "3", "4", "6", "8", "none"}},
            {"min_samples_leaf", {"1", "3", "5", "10", "20"}}};
  }

  LearnerTraits get_traits() const override {
    return {
        .name = "decision_tree",
        .title = "Decision tree",
        .description =
            "Thalweg's implementation of CART (Breiman et al. 1984), with scikit-learn's defaults. "
            "Its scores fall within the original's spread over seeds.",
        .publication = Publication{"Breiman et al. 1984",
                                   "Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J. "
                                   "(1984). Classification and Regression Trees. Wadsworth."},
        .size_limits = {SizeLimits{.max_default_cells = 1'000'000},
                        SizeLimits{.max_default_cells = 2'000'000}},
    };
  }

  std::vector<Option> get_options() override {
    return cart_.append_options({make_min_weight_fraction_option()});
  }
};

}  // namespace

Ensemble grow_forest(const TrainingSet& data, const TreeParams& params, std::size_t tree_count,
                     std::size_t draw_count, Random random) {
  const ImpurityCriterion impurity(data);
  const BinnedFeatures features(data.features, params.binning, params.limits);
  tbb::enumerable_thread_specific<NodewiseGrower> growers(std::cref(features), std::cref(params));
  TreeGroup tree_group{std::vector<double>(std::max<std::size_t>(data.class_count, 1)),
                       std::vector<Tree>(tree_count)};
  parallel_for_isolated(tree_count, [&](std::size_t index) {
    data.throw_if_cancelled();
    Random tree_random = random.derive_stream(index);
    Gradients gradients = impurity.make_gradients();
    tree_group.trees[index] = impurity.grow_tree(
        growers.local(), draw_row_weights(data, draw_count, tree_random), gradients, tree_random);
  });
  return Ensemble::from_group(Ensemble::Aggregation::mean, data.class_count, std::move(tree_group));
}

std::unique_ptr<Learner> make_extra_trees() { return std::make_unique<ExtraTrees>(); }
std::unique_ptr<Learner> make_random_forest() { return std::make_unique<RandomForest>(); }
std::unique_ptr<Learner> make_decision_tree() { return std::make_unique<DecisionTree>(); }

}  // namespace thalweg::ml
