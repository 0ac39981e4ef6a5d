#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "ml/learners/common_options.hpp"
#include "ml/learners/learner.hpp"
#include "ml/learners/oblivious_boosting.hpp"
#include "ml/learners/row_sampling.hpp"

namespace thalweg::ml {
namespace {

class CatBoost final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "catboost",
        .title = "CatBoost",
        .description =
            "Thalweg's implementation of the CatBoost algorithm (Prokhorenkova et al. 2018). Its "
            "scores fall within the original's spread over seeds, and with noise and sampling off "
            "it predicts as the original does.",
        .publication =
            Publication{"Prokhorenkova et al. 2018",
                        "Prokhorenkova, L., Gusev, G., Vorobev, A., Dorogush, A. V. and Gulin, A. "
                        "(2018). CatBoost: unbiased boosting with categorical features. Advances "
                        "in Neural Information Processing Systems 31."},
        .round_count_option = "iterations",
        .size_limits = SizeLimits{.max_sampled_cells = 10'000'000},
        .scheduling_priority = 4,
    };
  }

  std::vector<Option> get_options() override {
    return {
        make_tree_count_option("iterations", round_count_, {"n_estimators"}),
        make_learning_rate_option(&learning_rate_),
        {"depth", &depth_, "Levels of a tree.", between(1, 16), {}, {"max_depth"}},
        make_non_negative_option("l2_leaf_reg", &l2_, "L2 penalty on leaf values; none for 3.",
                                 {"reg_lambda"}),
        {"leaf_estimation_iterations", &newton_step_count_,
         "Newton steps for a leaf; none for 1, or for two classes 10 unless there are under 200 "
         "trees and 20 inputs.",
         between(1, 100)},
        {"border_count",
         &border_count_,
         "Most cuts of an input.",
         between(2, 65535),
         {},
         {"max_bin"}},
        make_non_negative_option("random_strength", &random_strength_,
                                 "Noise on the scores of splits."),
        {"boosting_type",
         &boosting_type_,
         "Ordered judges splits on rows that it has not fitted.",
         {},
         {"Plain", "Ordered"}},
        {"bootstrap_type",
         &bootstrap_type_,
         "How each tree's rows are drawn; auto: MVS, or Bayesian for three or more classes.",
         {},
         {"auto", "MVS", "Bernoulli", "Bayesian", "No"}},
        make_fraction_option(
            "subsample", &subsample_,
            "Share of the rows drawn; none for 0.8 (MVS) or 0.66, and all under 100 rows."),
        {"bagging_temperature", &temperature_, "How unequal the Bayesian weights are.",
         between(0, 10)},
        make_fraction_option("rsm", &feature_fraction_, "Share of the inputs drawn for a level.",
                             {"colsample_bylevel"}),
        {"one_hot_max_size", &max_one_hot_size_, "So few categories get an indicator each.",
         between(0, 255)},
        {"has_time", &has_time_,
         "Whether ordered statistics and boosting keep the rows' own order."},
    };
  }

  std::vector<SearchDimension> get_search_space() const override {
    return {{"iterations", {"100", "200", "400", "700", "1000"}},
            {"learning_rate", {"0.03", "0.06", "0.12"}},
            {"depth", {"3", "4", "5", "6"}},
            {"l2_leaf_reg", {"1", "3", "10", "30"}},
            {"random_strength", {"0.3", "1", "3"}}};
  }

  // The automatic learning rate depends on the tree count, as does the default Newton step count
  // for binary classification.
  bool supports_staged_prediction(std::size_t class_count) const override {
    return !uses_auto_learning_rate() && (class_count != 2 || newton_step_count_);
  }

  Predictor fit_predictor(const TrainingSet& data, Random random) const override {
    const ObliviousBoostingParams params{
        .tree = {.depth = depth_,
                 .score_params = {.l2 = l2_.value_or(3), .is_ordered = boosting_type_ == "Ordered"},
                 .feature_fraction_per_level = feature_fraction_},
        .binning = {.rule = BinningParams::Rule::log_counts, .max_bins = border_count_ + 1},
        .round_count = round_count_,
        .learning_rate = get_learning_rate(data),
        .newton_step_count = get_newton_step_count(data),
        .random_strength = random_strength_,
        .keeps_row_order = has_time_,
        .max_one_hot_size = static_cast<std::size_t>(max_one_hot_size_),
        .sample_rows = [this](double mean_step_size, Random& stream, Gradients& gradients) {
          sample_rows(mean_step_size, stream, gradients);
        }};
    return fit_oblivious_boosting(data, params, random);
  }

 private:
  // CatBoost's empirical formulas for the learning rate. It applies them only when the leaf
  // estimation options have their defaults.
  double get_learning_rate(const TrainingSet& data) const {
    if (!uses_auto_learning_rate()) return learning_rate_.value_or(0.03);
    struct LearningRateFormula {
      double row_exponent, constant, round_exponent;
    } formula{0.158, -4.287, -0.813};
    if (data.class_count == 2) formula = {0.427, -7.525, -0.917};
    if (data.class_count > 2) formula = {0.051, -2.889, -0.845};
    const double rate =
        std::exp(formula.row_exponent * std::log(data.row_count()) + formula.constant) *
        std::pow(round_count_ / 1000.0, formula.round_exponent);
    return std::round(std::min(rate, 0.5) * 1e6) / 1e6;
  }

  bool uses_auto_learning_rate() const { return !learning_rate_ && !l2_ && !newton_step_count_; }

  int get_newton_step_count(const TrainingSet& data) const {
    const bool is_small = round_count_ < 200 && data.features.size() < 20;
    return newton_step_count_.value_or(data.class_count == 2 && !is_small ? 10 : 1);
  }

  void sample_rows(double mean_step_size, Random& random, Gradients& gradients) const {
    const bool is_bayesian = bootstrap_type_ == "auto" ? gradients.output_count() > 1 && !subsample_
                                                       : bootstrap_type_ == "Bayesian";
    if (is_bayesian) return apply_bayesian_bootstrap(temperature_, random, gradients);
    const bool is_mvs = bootstrap_type_ != "Bernoulli";
    const double default_fraction = is_mvs ? 0.8 : 0.66;
    const double fraction = subsample_.value_or(gradients.row_count() < 100 ? 1 : default_fraction);
    if (bootstrap_type_ == "No" || fraction == 1) return;
    if (is_mvs) return sample_minimal_variance(fraction, mean_step_size, random, gradients);
    sample_bernoulli(make_indices(gradients.row_count()), fraction, random, gradients);
  }

  int round_count_ = 1000, depth_ = 6, border_count_ = 254;
  // CatBoost's default of 2 would encode three categories by target statistics, which cannot fit
  // them exactly.
  int max_one_hot_size_ = 8;
  std::optional<int> newton_step_count_;
  std::optional<double> learning_rate_, l2_, subsample_;
  double random_strength_ = 1, temperature_ = 1, feature_fraction_ = 1;
  std::string boosting_type_ = "Plain", bootstrap_type_ = "auto";
  bool has_time_ = false;
};

}  // namespace

std::unique_ptr<Learner> make_catboost() { return std::make_unique<CatBoost>(); }

}  // namespace thalweg::ml
