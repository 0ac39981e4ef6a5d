#include "base/error.hpp"
#include "ml/learners/boosting.hpp"
#include "ml/learners/common_options.hpp"
#include "ml/learners/learner.hpp"
#include "ml/learners/row_sampling.hpp"

namespace thalweg::ml {
namespace {

TreeParams make_lightgbm_tree_params() {
  return {.binning = {.rule = BinningParams::Rule::greedy_counts,
                      .max_bins = 255,
                      .min_rows_per_bin = 3},
          .growth = GrowthPolicy::best_first,
          .limits = {.max_leaves = 31,
                     .min_rows_per_leaf = 20,
                     .min_hessian_per_leaf = 1e-3,
                     .prune_features = true},
          .ties = {.threshold_rule = ThresholdTieRule::highest, .prefer_missing_left = true},
          .unseen_missing = {.absent_from_node = MissingDirection::left,
                             .absent_from_column = MissingDirection::as_zero},
          .categorical = {.smoothing = 10,
                          .max_set_size = 32,
                          .min_rows_per_group = 100,
                          .extra_l2 = 10,
                          .missing_is_category = false},
          .sampling = {.rounding_offset = 0.5},
          .cover_is_row_count = true};
}

class LightGbm final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "lightgbm",
        .title = "LightGBM",
        .description =
            "Thalweg's implementation of the LightGBM algorithm (Ke et al. 2017). On tables of a "
            "study's size it predicts as the original does, to 0.0001 of the target's standard "
            "deviation, except where two splits tie.",
        .publication =
            Publication{"Ke et al. 2017",
                        "Ke, G. et al. (2017). LightGBM: a highly efficient gradient boosting "
                        "decision tree. Advances in Neural Information Processing Systems 30."},
        .round_count_option = "n_estimators",
        .size_limits = SizeLimits{.feature_scaling = FeatureScaling::histogram},
    };
  }

  std::vector<Option> get_options() override {
    TreeParams& tree = params_.tree;
    return {
        make_tree_count_option("n_estimators", params_.round_count,
                               {"num_iterations", "num_boost_round"}),
        make_learning_rate_option(&params_.learning_rate),
        {"num_leaves", &tree.limits.max_leaves, "Most leaves in a tree.", at_least(2)},
        {"max_depth", &max_depth_, "Most splits from the root to a leaf; -1 for no limit.",
         at_least(-1)},
        make_non_negative_option("min_child_samples", &tree.limits.min_rows_per_leaf,
                                 "Fewest rows in a leaf.", {"min_data_in_leaf"}),
        make_non_negative_option("min_child_weight", &tree.limits.min_hessian_per_leaf,
                                 "Least hessian in a leaf.", {"min_sum_hessian_in_leaf"}),
        make_non_negative_option("min_split_gain", &tree.limits.min_gain, "Least gain of a split.",
                                 {"min_gain_to_split"}),
        make_non_negative_option("reg_alpha", &tree.penalty.l1, "L1 penalty on leaf values.",
                                 {"lambda_l1"}),
        make_non_negative_option("reg_lambda", &tree.penalty.l2, "L2 penalty on leaf values.",
                                 {"lambda_l2"}),
        make_fraction_option("subsample", &subsample_,
                             "Share of the rows drawn, if subsample_freq is set.",
                             {"bagging_fraction"}),
        make_non_negative_option("subsample_freq", &subsample_frequency_,
                                 "Rounds between draws of rows; 0 for none.", {"bagging_freq"}),
        make_fraction_option("colsample_bytree", &tree.sampling.per_tree,
                             "Share of the inputs drawn for a tree.", {"feature_fraction"}),
        make_fraction_option("colsample_bynode", &tree.sampling.per_node,
                             "Share of those drawn for a split.", {"feature_fraction_bynode"}),
        {"max_bin", &tree.binning.max_bins, "Most bins of an input.", at_least(3)},
        {"min_data_in_bin", &tree.binning.min_rows_per_bin, "Fewest rows in a bin.", at_least(1)},
        {"boosting_type",
         &boosting_type_,
         "With goss, rows are drawn by the size of their gradients.",
         {},
         {"gbdt", "goss"},
         {"boosting"}},
        {"data_sample_strategy",
         &sample_strategy_,
         "The newer way to ask for goss.",
         {},
         {"bagging", "goss"}},
        make_fraction_option("top_rate", &top_rate_,
                             "GOSS: share of the rows kept for their large gradients."),
        make_fraction_option("other_rate", &other_rate_,
                             "GOSS: share of the rows drawn from the rest."),
        {"max_cat_to_onehot", &max_cat_to_onehot_,
         "Fewer categories than this are each tried alone.", at_least(1)},
        {"max_cat_threshold", &tree.categorical.max_set_size, "Most categories on a split's left.",
         at_least(1)},
        {"min_data_per_group", &tree.categorical.min_rows_per_group,
         "Fewest rows in a group of categories.", at_least(1)},
        make_non_negative_option("cat_smooth", &tree.categorical.smoothing,
                                 "Smoothing of categories' means, and the fewest rows of one."),
        make_non_negative_option("cat_l2", &tree.categorical.extra_l2,
                                 "Further L2 penalty on a split of categories."),
    };
  }

  void validate() const override {
    if (uses_goss() && top_rate_ + other_rate_ > 1) {
      throw_input_error(
          "lightgbm: top_rate and other_rate add up to more than 1. Lower one of them.");
    }
    if (uses_goss() && uses_bagging())
      throw_input_error("lightgbm: goss draws its own rows. Leave out subsample.");
  }

  std::size_t get_min_rows_to_split() const override {
    return std::size_t{2} * params_.tree.limits.min_rows_per_leaf;
  }

  std::vector<SearchDimension> get_search_space() const override {
    return {{"n_estimators", {"25", "50", "100", "200", "400"}},
            {"learning_rate", {"0.03", "0.06", "0.1"}},
            {"num_leaves", {"4", "8", "16", "31"}},
            {"min_child_samples", {"3", "5", "10", "20", "40"}},
            {"reg_lambda", {"0", "1", "10"}},
            {"colsample_bynode", {"0.4", "0.7", "1"}}};
  }

  Predictor fit_predictor(const TrainingSet& data, Random random) const override {
    BoostingParams params = params_;
    if (max_depth_ > 0) params.tree.limits.max_depth = max_depth_;
    // Row counts estimated from hessians are exact when every hessian is 1.
    params.tree.limits.estimate_row_counts =
        data.task_type() == TaskType::classification || uses_goss() || !data.weights.empty();
    params.hessian_factor = data.class_count / (data.class_count - 1.0);
    params.tree.categorical.min_rows = params.tree.categorical.smoothing;
    params.tree.categorical.max_one_vs_rest_categories = max_cat_to_onehot_ - 1;
    params.sample_rows = [&](int round, std::span<const RowIndex> rows, Random& stream,
                             Gradients& gradients) {
      // GOSS starts after 1 / learning_rate rounds, once the initial large residuals are fitted.
      if (uses_goss() && round >= std::floor(1 / params_.learning_rate)) {
        sample_goss(rows, top_rate_, other_rate_, stream, gradients);
      } else if (uses_bagging() && round % subsample_frequency_ == 0) {
        sample_bernoulli(rows, subsample_, stream, gradients);
      }
    };
    return fit_boosted_trees(data, params, random);
  }

 private:
  bool uses_goss() const { return boosting_type_ == "goss" || sample_strategy_ == "goss"; }
  bool uses_bagging() const { return subsample_ < 1 && subsample_frequency_ > 0; }

  BoostingParams params_{.tree = make_lightgbm_tree_params(),
                         .single_precision = SinglePrecision::target};
  int max_depth_ = -1, subsample_frequency_ = 0, max_cat_to_onehot_ = 4;
  double subsample_ = 1, top_rate_ = 0.2, other_rate_ = 0.1;
  std::string boosting_type_ = "gbdt", sample_strategy_ = "bagging";
};

}  // namespace

std::unique_ptr<Learner> make_lightgbm() { return std::make_unique<LightGbm>(); }

}  // namespace thalweg::ml
