// NGBoost: each round fits one tree per distribution parameter to the natural gradient.
#include <algorithm>

#include <cmath>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "ml/learners/cart.hpp"
#include "ml/learners/common_options.hpp"
#include "ml/learners/distribution_fit.hpp"
#include "ml/learners/learner.hpp"
#include "ml/learners/row_sampling.hpp"

namespace thalweg::ml {
namespace {

// Line search along `steps`. Doubles the step size while the loss on `rows` is below its initial
// value, then halves it until the loss is below again. Returns 0 if the scaled step's mean norm is
// at most `tolerance`.
double find_step_size(const DistributionFit& fit, std::span<const TreeStep> steps,
                      std::span<const RowIndex> rows, double tolerance) {
  constexpr double max_step_size = 256;
  double mean_step_norm = 0;
  for (const RowIndex row : rows) {
    double sum_squares = 0;
    for (const TreeStep& step : steps) sum_squares += step.get_value(row) * step.get_value(row);
    mean_step_norm += std::sqrt(sum_squares);
  }
  mean_step_norm /= rows.size();
  const std::function<double(double)> loss = fit.make_line_loss(steps, rows);
  const double initial_loss = loss(0);
  double step_size = 1;
  while (step_size <= max_step_size && loss(step_size) < initial_loss) step_size *= 2;
  while (step_size * mean_step_norm > tolerance && !(loss(step_size) < initial_loss))
    step_size /= 2;
  return step_size * mean_step_norm > tolerance ? step_size : 0;
}

class NgBoost final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "ngboost",
        .title = "NGBoost",
        .description =
            "Thalweg's implementation of the NGBoost algorithm (Duan et al. 2020). Its scores fall "
            "within the original's spread over seeds.",
        .publication =
            Publication{
                "Duan et al. 2020",
                "Duan, T. et al. (2020). NGBoost: natural gradient boosting for probabilistic "
                "prediction. Proceedings of Machine Learning Research 119, 2690–2700."},
        .uses_offset = false,  // It predicts a distribution.
        .round_count_option = "n_estimators",
        .size_limits = {SizeLimits{.max_default_cells = 150'000},
                        SizeLimits{.max_default_cells = 300'000}},
        .scheduling_priority = 3,
    };
  }

  std::vector<Option> get_options() override {
    return cart_.append_options({
        {"Dist",
         &distribution_,
         "A number's distribution. That of classes is categorical.",
         {},
         {"Normal", "LogNormal"}},
        make_tree_count_option("n_estimators", round_count_),
        make_learning_rate_option(&learning_rate_),
        make_fraction_option("minibatch_frac", &row_fraction_,
                             "Share of the rows drawn for a round."),
        make_fraction_option("col_sample", &feature_fraction_,
                             "Share of the inputs drawn for a round."),
        {"natural_gradient", &uses_natural_gradient_,
         "Whether to follow the natural gradient or the plain one."},
        make_non_negative_option("tol", &tolerance_,
                                 "Stop once a round's move is shorter than this."),
    });
  }

  void validate() const override { cart_.validate(get_traits().name); }
  std::size_t get_min_rows_to_split() const override { return cart_.get_min_rows_to_split(); }

  std::vector<SearchDimension> get_search_space() const override {
    return {{"n_estimators", {"50", "100", "200", "350", "500"}},
            {"learning_rate", {"0.01", "0.03"}},
            {"max_depth", {"2", "3", "4"}},
            {"min_samples_leaf", {"1", "5", "15"}},
            {"minibatch_frac", {"0.5", "1"}},
            {"col_sample", {"0.6", "1"}}};
  }

  Predictor fit_predictor(const TrainingSet& data, Random random) const override {
    if (data.task_type() == TaskType::classification)
      return run_boosting(data, *make_categorical_fit(data), Ensemble::Aggregation::sum, random);
    if (distribution_ == "Normal")
      return run_boosting(data, *make_normal_fit(data), Ensemble::Aggregation::normal, random);
    if (const double min_target = std::ranges::min(data.target); min_target <= 0) {
      throw_input_error(
          "ngboost.Dist: LogNormal needs a positive target, but it goes down to {}. Use Normal.",
          min_target);
    }
    const std::vector<double> log_target =
        map_to_vector(data.target, [](double value) { return std::log(value); });
    const TrainingSet log_data = data.with_target(log_target);
    return run_boosting(log_data, *make_normal_fit(log_data), Ensemble::Aggregation::log_normal,
                        random);
  }

 private:
  Ensemble run_boosting(const TrainingSet& data, DistributionFit& fit,
                        Ensemble::Aggregation aggregation, Random random) const {
    TreeParams params = cart_.make_tree_params(data);
    params.sampling.per_tree = feature_fraction_;
    const BinnedFeatures features(data.features, params.binning, params.limits);
    NodewiseGrower grower(features, params);
    Ensemble ensemble{aggregation, data.class_count,
                      map_to_vector(fit.get_initial_parameters(),
                                    [](double value) { return TreeGroup{{value}}; })};
    const std::vector<RowIndex> all_rows = make_indices(data.row_count());
    std::vector gradients(ensemble.groups.size(), Gradients(data.row_count()));
    gradients[0].sampled_rows = all_rows;
    std::vector<TreeStep> steps(gradients.size());
    for (int round = 0; round < round_count_; ++round) {
      data.throw_if_cancelled();
      fit.compute_gradients(uses_natural_gradient_, gradients);
      if (row_fraction_ < 1)
        sample_rows_without_replacement(all_rows, row_fraction_, random, gradients[0]);
      const Random round_random(random.next());  // All trees of a round sample the same features.
      for (std::size_t i = 0; i < steps.size(); ++i) {
        Random stream = round_random;
        gradients[i].sampled_rows = gradients[0].sampled_rows;
        steps[i].tree = grower.grow(gradients[i], stream);
        const std::span<const std::uint32_t> leaves = grower.compute_leaf_indices();
        steps[i].leaf_indices.assign(leaves.begin(), leaves.end());
      }
      const double step_size = find_step_size(fit, steps, gradients[0].sampled_rows, tolerance_);
      if (step_size == 0) break;
      for (TreeStep& step : steps) step.tree.scale_leaves(learning_rate_ * step_size);
      fit.apply_steps(steps);
      for (std::size_t i = 0; i < steps.size(); ++i)
        ensemble.groups[i].trees.push_back(std::move(steps[i].tree));
    }
    return ensemble;
  }

  CartParams cart_{.limits = {.max_depth = 3}};
  std::string distribution_ = "Normal";
  int round_count_ = 500;
  double learning_rate_ = 0.01, row_fraction_ = 1, feature_fraction_ = 1, tolerance_ = 1e-4;
  bool uses_natural_gradient_ = true;
};

}  // namespace

std::unique_ptr<Learner> make_ngboost() { return std::make_unique<NgBoost>(); }

}  // namespace thalweg::ml
