// Ridge regression on standardized features, with the penalty selected by generalized
// cross-validation.
#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "ml/learners/basis_expansion.hpp"
#include "ml/learners/common_options.hpp"
#include "ml/learners/learner.hpp"
#include "ml/learners/ridge.hpp"

namespace thalweg::ml {
namespace {

// Centres and scales `term` by the weighted mean and variance, treating weights as frequencies.
void standardize_weighted(LinearTerm& term, std::span<const double> values,
                          const TrainingSet& data) {
  double observed_weight = 0, sum = 0, sum_squares = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    const double value = term.evaluate(values[row]);
    observed_weight += data.weight(row);
    sum += data.weight(row) * value;
    sum_squares += data.weight(row) * value * value;
  }
  for (std::size_t category = 0; observed_weight > 0 && category + 1 < term.category_effects.size();
       ++category)
    term.category_effects[category] -= sum / observed_weight;
  if (term.slope == 0) return;
  term.offset += sum / observed_weight / term.slope;
  sum_squares -= sum * sum / observed_weight;
  term.slope *= sum_squares > 0 ? std::sqrt(data.compute_total_weight() / sum_squares) : 0;
}

class LinearLearner final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "linear",
        .title = "Linear",
        .description =
            "Ridge regression, on the logs of the target and of each input where those are skewed. "
            "Generalised cross-validation sets the penalty. For classes, logistic regression.",
        .publication = {Publication{
                            "Hoerl and Kennard 1970",
                            "Hoerl, A. E. and Kennard, R. W. (1970). Ridge regression: biased "
                            "estimation for nonorthogonal problems. Technometrics 12, 55–67."},
                        Publication{}},
        .method_name = {"ridge regression with skewed variables as logs",
                        "logistic regression with skewed variables as logs"},
        .noun_phrase = "a linear model",
        .role = LearnerRole::baseline,
        .uses_offset = false,  // The model already has a linear term for it.
        .uses_imputation = true,
        .is_sensitive_to_feature_outliers = true,
        .size_limits = {SizeLimits{.feature_scaling = FeatureScaling::cubic},
                        SizeLimits{.max_sampled_cells = 10'000'000}},
    };
  }

  std::vector<Option> get_options() override {
    return {make_non_negative_option(
                "alpha", &penalty_,
                "The penalty on standardised inputs; none to choose it, or for classes 1."),
            {"logs", &uses_logs_, "Whether skewed data are fitted as logs."}};
  }

  double get_log_skewness_threshold() const override { return uses_logs_ ? 1 : HUGE_VAL; }

  Predictor fit_predictor(const TrainingSet& data, Random) const override {
    BasisExpansion basis = make_standardized_basis(data, get_log_skewness_threshold());
    for (std::size_t feature = 0; !data.weights.empty() && feature < basis.size(); ++feature) {
      for (LinearTerm& term : basis[feature])
        standardize_weighted(term, data.features[feature]->values(), data);
    }
    // fit_ridge() normalizes the weights to a mean of 1, so rescale the penalty to match.
    std::optional<double> penalty = penalty_;
    if (penalty && !data.weights.empty())
      *penalty *= data.row_count() / data.compute_total_weight();
    const auto design = expand_basis(basis, data.matrix());
    const std::vector<Ridge> fits =
        data.task_type() == TaskType::classification
            ? fit_logistic(design, data, penalty_.value_or(1))
            : std::vector{fit_ridge(design, data.target, data.weights, penalty)};
    LinearModel linear{map_to_vector(fits, [&](const Ridge& ridge) {
      return LinearOutput{ridge.intercept, apply_coefficients(basis, ridge.coefficients)};
    })};
    if (data.class_count == 2)
      linear.outputs.insert(linear.outputs.begin(), {0, std::vector<LinearTerm>(basis.size())});
    return linear;
  }

 private:
  std::optional<double> penalty_;
  bool uses_logs_ = true;
};

}  // namespace

std::unique_ptr<Learner> make_linear() { return std::make_unique<LinearLearner>(); }

}  // namespace thalweg::ml
