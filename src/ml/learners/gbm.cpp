#include "ml/learners/boosting.hpp"
#include "ml/learners/cart.hpp"
#include "ml/learners/common_options.hpp"
#include "ml/learners/learner.hpp"
#include "ml/learners/row_sampling.hpp"

namespace thalweg::ml {
namespace {

class Gbm final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "gbm",
        .title = "Gradient boosting",
        .description =
            "Thalweg's implementation of gradient boosting (Friedman 2001), with scikit-learn's "
            "defaults. Its scores fall within the original's spread over seeds.",
        .publication =
            Publication{"Friedman 2001",
                        "Friedman, J. H. (2001). Greedy function approximation: a gradient "
                        "boosting machine. Annals of Statistics 29, 1189–1232."},
        .round_count_option = "n_estimators",
        .size_limits = {SizeLimits{.max_default_cells = 1'000'000},
                        SizeLimits{.max_default_cells = 2'000'000}},
    };
  }

  std::vector<Option> get_options() override {
    return cart_.append_options(
        {make_tree_count_option("n_estimators", params_.round_count),
         make_learning_rate_option(&params_.learning_rate),
         make_fraction_option("subsample", &subsample_, "Share of the rows drawn for each tree.")});
  }

  void validate() const override { cart_.validate(get_traits().name); }
  std::size_t get_min_rows_to_split() const override { return cart_.get_min_rows_to_split(); }

  std::vector<SearchDimension> get_search_space() const override {
    return {{"n_estimators", {"25", "50", "100", "200", "400"}},
            {"learning_rate", {"0.03", "0.06", "0.1"}},
            {"max_depth", {"2", "3", "4", "5"}},
            {"min_samples_leaf", {"1", "5", "15"}},
            {"subsample", {"0.6", "0.8", "1"}},
            {"max_features", {"0.4", "0.7", "1.0"}}};
  }

  Predictor fit_predictor(const TrainingSet& data, Random random) const override {
    BoostingParams params = params_;
    params.tree = cart_.make_tree_params(data);
    params.hessian_factor = data.class_count / (data.class_count - 1.0);
    params.sample_rows = [&](int, std::span<const RowIndex> rows, Random& stream,
                             Gradients& gradients) {
      if (subsample_ < 1) sample_rows_without_replacement(rows, subsample_, stream, gradients);
    };
    return fit_boosted_trees(data, params, random);
  }

 private:
  BoostingParams params_{.splits_ignore_hessians = true};
  CartParams cart_{.limits = {.max_depth = 3}};
  double subsample_ = 1;
};

}  // namespace

std::unique_ptr<Learner> make_gbm() { return std::make_unique<Gbm>(); }

}  // namespace thalweg::ml
