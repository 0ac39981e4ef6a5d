#include <algorithm>

#include "base/error.hpp"
#include "ml/learners/boosting.hpp"
#include "ml/learners/common_options.hpp"
#include "ml/learners/learner.hpp"
#include "ml/learners/row_sampling.hpp"

namespace thalweg::ml {
namespace {

// XGBoost rejects splits with a lower gain, regardless of gamma.
constexpr double xgboost_min_gain = 1e-6;

TreeParams make_xgboost_tree_params() {
  return {.binning = {.rule = BinningParams::Rule::ranks, .max_bins = 256},
          .limits = {.min_hessian_per_leaf = 1},
          .penalty = {.l2 = 1},
          .categorical = {.smoothing = 1, .max_set_size = 64, .absent_has_zero_gradient = true}};
}

class XgBoost final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "xgboost",
        .title = "XGBoost",
        .description =
            "Thalweg's implementation of the XGBoost algorithm (Chen and Guestrin 2016). On tables "
            "of a study's size it predicts as the original does, to 0.0001 of the target's "
            "standard deviation, except where two splits tie.",
        .publication =
            Publication{"Chen and Guestrin 2016",
                        "Chen, T. and Guestrin, C. (2016). XGBoost: a scalable tree boosting "
                        "system. Proceedings of the 22nd ACM SIGKDD International Conference on "
                        "Knowledge Discovery and Data Mining, 785–794."},
        .round_count_option = "n_estimators",
        .size_limits = SizeLimits{.feature_scaling = FeatureScaling::histogram},
    };
  }

  std::vector<Option> get_options() override {
    TreeParams& tree = params_.tree;
    return {
        make_tree_count_option("n_estimators", params_.round_count),
        make_learning_rate_option(&params_.learning_rate),
        make_non_negative_option("max_depth", &max_depth_,
                                 "Most splits from the root to a leaf; 0 for no limit."),
        make_non_negative_option("max_leaves", &max_leaves_,
                                 "Most leaves in a tree; 0 for no limit."),
        {"grow_policy",
         &grow_policy_,
         "Split the shallowest leaf first, or the best.",
         {},
         {"depthwise", "lossguide"}},
        make_non_negative_option("min_child_weight", &tree.limits.min_hessian_per_leaf,
                                 "Least hessian in a leaf."),
        make_non_negative_option("gamma", &tree.limits.min_gain, "Least gain of a split.",
                                 {"min_split_loss"}),
        make_non_negative_option("reg_alpha", &tree.penalty.l1, "L1 penalty on leaf values.",
                                 {"alpha"}),
        make_non_negative_option("reg_lambda", &tree.penalty.l2, "L2 penalty on leaf values.",
                                 {"lambda"}),
        make_fraction_option("subsample", &subsample_,
                             "Each row's chance of being drawn for a tree."),
        make_fraction_option("colsample_bytree", &tree.sampling.per_tree,
                             "Share of the inputs drawn for a tree."),
        make_fraction_option("colsample_bylevel", &tree.sampling.per_level,
                             "Share of those drawn for a level."),
        make_fraction_option("colsample_bynode", &tree.sampling.per_node,
                             "Share of those drawn for a split."),
        {"max_bin", &tree.binning.max_bins, "Most bins of an input.", at_least(2)},
        {"base_score", &params_.base_score, "The first prediction; none for the mean.",
         between(-1e30, 1e30)},
        {"max_cat_to_onehot", &max_cat_to_onehot_,
         "Fewer categories than this are each tried alone.", at_least(1)},
        {"max_cat_threshold", &tree.categorical.max_set_size, "Most categories on a split's left.",
         at_least(1)},
    };
  }

  std::size_t get_min_rows_to_split() const override {
    return 2 * static_cast<std::size_t>(
                   std::ceil(std::min(params_.tree.limits.min_hessian_per_leaf, 1e9)));
  }

  std::vector<SearchDimension> get_search_space() const override {
    return {{"n_estimators", {"25", "50", "100", "200", "400"}},
            {"learning_rate", {"0.03", "0.06", "0.1", "0.3"}},
            {"max_depth", {"2", "3", "4", "6"}},
            {"min_child_weight", {"1", "3", "10"}},
            {"reg_lambda", {"0.1", "1", "10"}},
            {"subsample", {"0.6", "0.8", "1"}},
            {"colsample_bynode", {"0.4", "0.7", "1"}}};
  }

  Predictor fit_predictor(const TrainingSet& data, Random random) const override {
    BoostingParams params = params_;
    TreeParams& tree = params.tree;
    if (max_depth_ > 0) tree.limits.max_depth = max_depth_;
    if (max_leaves_ > 0) {
      tree.limits.max_leaves = max_leaves_;
      tree.growth =
          grow_policy_ == "lossguide" ? GrowthPolicy::best_first : GrowthPolicy::breadth_first;
    }
    if (params.base_score && data.class_count == 2) {
      if (*params.base_score <= 0 || *params.base_score >= 1)
        throw_input_error(
            "xgboost.base_score: for two classes, give a probability between 0 and 1.");
      params.base_score = std::log(*params.base_score / (1 - *params.base_score));
    }
    tree.limits.min_gain = std::max(tree.limits.min_gain, xgboost_min_gain);
    tree.categorical.smoothing = tree.penalty.l2;
    tree.categorical.max_one_vs_rest_categories = max_cat_to_onehot_ - 1;
    params.sample_rows = [&](int, std::span<const RowIndex> rows, Random& stream,
                             Gradients& gradients) {
      if (subsample_ < 1) sample_bernoulli(rows, subsample_, stream, gradients);
    };
    return fit_boosted_trees(data, params, random);
  }

 private:
  BoostingParams params_{.tree = make_xgboost_tree_params(),
                         .single_precision = SinglePrecision::predictions,
                         .learning_rate = 0.3,
                         .hessian_factor = 2};
  int max_depth_ = 6, max_leaves_ = 0, max_cat_to_onehot_ = 4;
  std::string grow_policy_ = "depthwise";
  double subsample_ = 1;
};

}  // namespace

std::unique_ptr<Learner> make_xgboost() { return std::make_unique<XgBoost>(); }

}  // namespace thalweg::ml
