#include "ml/learners/boosting.hpp"
#include "ml/learners/common_options.hpp"
#include "ml/learners/learner.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t max_rows_without_early_stopping = 10'000;

TreeParams make_histgbrt_tree_params() {
  return {.binning = {.rule = BinningParams::Rule::percentiles, .max_bins = 255},
          .growth = GrowthPolicy::best_first,
          .limits = {.max_leaves = 31, .min_rows_per_leaf = 20, .min_hessian_per_leaf = 1e-3},
          .unseen_missing = {.absent_from_node = MissingDirection::right,
                             .absent_from_column = MissingDirection::larger_child},
          .categorical = {.smoothing = 10,
                          .min_rows = 10,
                          .suffix_length_reduction = 1,
                          .unseen_missing = MissingDirection::larger_child},
          .sampling = {.rounding_offset = 0.999999},
          .cover_is_row_count = true};
}

class HistGbrt final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "histgbrt",
        .title = "HistGBRT",
        .description =
            "Thalweg's implementation of scikit-learn's histogram gradient boosting. On tables of "
            "a study's size it predicts as the original does, to 0.0001 of the target's standard "
            "deviation, except where two splits tie.",
        .publication = Publication{"Pedregosa et al. 2011",
                                   "Pedregosa, F. et al. (2011). Scikit-learn: machine learning in "
                                   "Python. Journal of Machine Learning Research 12, 2825–2830."},
        .round_count_option = "max_iter",
        .size_limits = SizeLimits{.feature_scaling = FeatureScaling::histogram},
    };
  }

  std::vector<Option> get_options() override {
    TreeParams& tree = params_.tree;
    return {
        make_tree_count_option("max_iter", params_.round_count),
        make_learning_rate_option(&params_.learning_rate),
        {"max_leaf_nodes", &tree.limits.max_leaves, "Most leaves in a tree.", at_least(2)},
        {"max_depth", &tree.limits.max_depth, "Most splits from the root to a leaf.", at_least(1)},
        {"min_samples_leaf", &tree.limits.min_rows_per_leaf, "Fewest rows in a leaf.", at_least(1)},
        make_non_negative_option("l2_regularization", &tree.penalty.l2,
                                 "L2 penalty on leaf values."),
        make_fraction_option("max_features", &tree.sampling.per_node,
                             "Share of the inputs tried at a split."),
        {"max_bins", &tree.binning.max_bins, "Most bins of an input.", between(2, 255)},
        {"early_stopping",
         &early_stopping_,
         "Whether to stop on held-out rows; auto: above 10,000 rows.",
         {},
         {"auto", "true", "false"}},
        {"validation_fraction", &stopping_config_.validation_fraction,
         "Share of the rows held out.", greater_than(0, 0.9)},
        {"n_iter_no_change", &stopping_config_.stopping_rounds,
         "Rounds without progress before stopping.", at_least(1)},
        make_non_negative_option("tol", &stopping_config_.tolerance,
                                 "Least fall in loss that is progress."),
    };
  }

  std::size_t get_min_rows_to_split() const override {
    return std::size_t{2} * params_.tree.limits.min_rows_per_leaf;
  }

  std::vector<SearchDimension> get_search_space() const override {
    return {{"max_iter", {"25", "50", "100", "200", "400"}},
            {"learning_rate", {"0.03", "0.06", "0.1"}},
            {"max_leaf_nodes", {"4", "8", "16", "31"}},
            {"min_samples_leaf", {"3", "5", "10", "20", "40"}},
            {"l2_regularization", {"0", "1", "10"}},
            {"max_features", {"0.4", "0.7", "1"}}};
  }

  Predictor fit_predictor(const TrainingSet& data, Random random) const override {
    BoostingParams params = params_;
    const bool is_large = data.row_count() > max_rows_without_early_stopping;
    if (early_stopping_ == "auto" ? is_large : early_stopping_ == "true")
      params.early_stopping = stopping_config_;
    return fit_boosted_trees(data, params, random);
  }

 private:
  BoostingParams params_{.tree = make_histgbrt_tree_params(),
                         .single_precision = SinglePrecision::gradients};
  std::string early_stopping_ = "auto";
  EarlyStopping stopping_config_;
};

}  // namespace

std::unique_ptr<Learner> make_histgbrt() { return std::make_unique<HistGbrt>(); }

}  // namespace thalweg::ml
