#include <cmath>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "ml/learners/basis_expansion.hpp"
#include "ml/learners/learner.hpp"
#include "ml/learners/support_vectors.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

// With a linear kernel, the support vectors reduce to one coefficient per feature.
LinearModel to_linear_model(const KernelModel& model) {
  const KernelMachine& machine = model.machine;
  const auto slopes =
      map_to_vector(machine.support_vectors, [&](const std::vector<double>& feature) {
        return std::inner_product(feature.begin(), feature.end(), machine.coefficients.begin(),
                                  0.0);
      });
  return {{{machine.intercept, apply_coefficients(model.basis, slopes)}}};
}

class Svr final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "svr",
        .title = "SVR",
        .description =
            "Support vector regression by libsvm (Chang and Lin 2011), with scikit-learn's "
            "defaults, on standardised inputs and target. It predicts as scikit-learn does.",
        .publication =
            Publication{"Chang and Lin 2011",
                        "Chang, C.-C. and Lin, C.-J. (2011). LIBSVM: a library for support vector "
                        "machines. ACM Transactions on Intelligent Systems and Technology 2, 27."},
        .supports_classification = false,
        .supports_weights = false,
        .is_sensitive_to_feature_outliers = true,
        // Fitting time is quadratic in the row count, and exact SHAP is quadratic in the feature
        // count.
        .size_limits =
            SizeLimits{.max_rows = 50'000, .max_default_rows = 2'000, .max_default_features = 100},
    };
  }

  std::vector<Option> get_options() override {
    return {{"kernel", &kernel_, "How alike two samples count as.", {}, {"rbf", "linear", "poly"}},
            {"C", &cost_, "The cost of errors beside that of curvature.", greater_than(0, 1e6)},
            {"gamma", &gamma_,
             "How fast likeness falls with distance; scale for 1 / the inputs' total variance."},
            {"epsilon", &epsilon_,
             "Errors that cost nothing, in standard deviations of the target.", between(0, 10)},
            {"degree", &degree_, "Of the polynomial kernel.", between(1, Kernel::max_degree)},
            {"coef0", &offset_, "The polynomial kernel's constant.", between(-100, 100)}};
  }

  void validate() const override {
    const double gamma = parse_number(gamma_).value_or(normalize_name(gamma_) == "scale" ? 1 : 0);
    if (gamma > 0 && gamma <= 1e4) return;
    throw_input_error(
        "svr.gamma: \"{}\" is not allowed. Give scale, or a number above 0 and up to 10000.",
        gamma_);
  }

  std::vector<SearchDimension> get_search_space() const override {
    return {{"C", {"0.3", "1", "3", "10", "30", "100"}},
            {"gamma", {"0.003", "0.01", "0.03", "0.1", "0.3"}},
            {"epsilon", {"0.03", "0.1", "0.3"}}};
  }

  Predictor fit_predictor(const TrainingSet& data, Random) const override {
    KernelModel model{make_standardized_basis(data, HUGE_VAL)};
    const auto features = expand_basis(model.basis, data.matrix());
    const stats::Moments moments = stats::Moments::compute(data.target);
    const double stddev = std::sqrt(moments.sum_squared_deviations / data.row_count());
    const auto target = map_to_vector(
        data.target, [&](double y) { return stddev > 0 ? (y - moments.mean) / stddev : 0; });
    KernelMachine& machine = model.machine = fit_support_vector_regression(
        Matrix::from_columns(features), target, make_kernel(features), cost_, epsilon_);
    for (double& coefficient : machine.coefficients) coefficient *= stddev;
    machine.intercept = moments.mean + stddev * machine.intercept;
    if (kernel_ == "linear") return to_linear_model(model);
    return model;
  }

 private:
  Kernel make_kernel(std::span<const std::vector<double>> features) const {
    if (kernel_ == "linear") return {.degree = 1};
    double variance = 0;
    for (const std::vector<double>& feature : features)
      variance += stats::Moments::compute(feature).sum_squared_deviations / feature.size();
    return {parse_number(gamma_).value_or(variance > 0 ? 1 / variance : 1),
            kernel_ == "poly" ? degree_ : 0, offset_};
  }

  std::string kernel_ = "rbf", gamma_ = "scale";
  double cost_ = 1, epsilon_ = 0.1, offset_ = 0;
  int degree_ = 3;
};

}  // namespace

std::unique_ptr<Learner> make_svr() { return std::make_unique<Svr>(); }

}  // namespace thalweg::ml
