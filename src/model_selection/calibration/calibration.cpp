#include "model_selection/calibration/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/newton.hpp"

namespace thalweg::model_selection {
namespace {

using Eigen::ArrayXXd;
using Eigen::VectorXd;

// A weak penalty towards a slope of 1, because AdaBoost's logits are tens of times too small.
constexpr double calibration_penalty = 1e-3;
// A model that ranks the out-of-fold rows in reverse has no skill, so it is flattened rather than
// inverted.
constexpr double min_calibration_slope = 0.01;
constexpr double probability_epsilon = 0.005;

// Returns a matrix with one row per class and one column per sample.
ArrayXXd make_smoothed_labels(std::span<const double> observed, std::size_t class_count) {
  ArrayXXd labels(class_count, observed.size());
  const std::vector<double> smoothing = map_to_vector(make_indices(class_count), [&](double index) {
    return 1.0 / (std::ranges::count(observed, index) + 2);
  });
  for (Eigen::Index row = 0; row < labels.cols(); ++row) {
    const auto true_class = static_cast<std::size_t>(observed[row]);
    labels.col(row).fill(smoothing[true_class] / (class_count - 1));
    labels(true_class, row) = 1 - smoothing[true_class];
  }
  return labels;
}

// `parameters` holds the offsets, followed by the slope unless the slope is fixed.
double compute_calibration_loss(const ArrayXXd& logits, const ArrayXXd& labels,
                                const VectorXd& parameters, stats::Derivatives* derivatives) {
  const Eigen::Index class_count = logits.rows();
  const bool has_slope = parameters.size() > class_count;
  ArrayXXd fitted =
      (logits * (has_slope ? parameters[class_count] : min_calibration_slope)).colwise() +
      parameters.head(class_count).array();
  ml::softmax_rows({fitted.data(), static_cast<std::size_t>(fitted.size())}, class_count);
  const VectorXd prior_deviation =
      has_slope ? VectorXd(parameters - VectorXd::Unit(parameters.size(), class_count))
                : parameters;
  if (derivatives != nullptr) {
    const ArrayXXd centred = logits.rowwise() - (fitted * logits).colwise().sum();
    stats::Derivatives full{VectorXd(class_count + 1),
                            Eigen::MatrixXd::Zero(class_count + 1, class_count + 1)};
    full.gradient << (fitted - labels).rowwise().sum().matrix(), ((fitted - labels) * logits).sum();
    full.hessian.topLeftCorner(class_count, class_count) =
        -fitted.matrix().lazyProduct(fitted.matrix().transpose());
    full.hessian.diagonal().head(class_count) += fitted.rowwise().sum().matrix();
    full.hessian.row(class_count) << (fitted * centred).rowwise().sum().matrix().transpose(),
        (fitted * centred.square()).sum();
    full.hessian.diagonal().array() += calibration_penalty;
    *derivatives = {full.gradient.head(parameters.size()) + calibration_penalty * prior_deviation,
                    full.hessian.topLeftCorner(parameters.size(), parameters.size())};
  }
  return calibration_penalty * prior_deviation.squaredNorm() / 2 -
         (labels * fitted.max(1e-300).log()).sum();
}

}  // namespace

ml::Calibration fit_calibration(ml::Calibration calibration, std::span<const double> observed,
                                std::span<const double> raw) {
  const std::size_t class_count = calibration.offsets.size();
  calibration.epsilon = probability_epsilon;
  const ArrayXXd logits =
      ArrayXXd::Map(raw.data(), class_count, observed.size()).unaryExpr([&](double value) {
        return calibration.to_logit(value);
      });
  const ArrayXXd labels = make_smoothed_labels(observed, class_count);
  const auto loss = [&](const VectorXd& parameters, stats::Derivatives* derivatives) {
    return compute_calibration_loss(logits, labels, parameters, derivatives);
  };
  // Start from zero, because the hessian vanishes at a confident but wrong starting point.
  VectorXd solution = stats::minimize_newton(loss, VectorXd::Zero(class_count + 1));
  calibration.slope = std::max(solution[class_count], min_calibration_slope);
  if (solution[class_count] < min_calibration_slope)
    solution = stats::minimize_newton(loss, VectorXd::Zero(class_count));
  calibration.offsets.assign(solution.data(), solution.data() + class_count);
  return calibration;
}

ml::DecisionRule fit_cost_ratio(ml::DecisionRule balanced, std::size_t adjacent_class,
                                std::span<const double> probabilities) {
  const std::vector<double> predicted_classes = balanced.predict_labels(probabilities);
  const double adjacent_weight = balanced.weights[adjacent_class],
               positive_weight = balanced.weights[balanced.positive_class];
  // The expected cost and benefit of relabelling a row as positive.
  std::vector<std::pair<double, double>> tradeoffs;
  for (std::size_t row = 0; row < predicted_classes.size(); ++row) {
    const double* row_probabilities = &probabilities[row * balanced.weights.size()];
    if (predicted_classes[row] == adjacent_class)
      tradeoffs.emplace_back(row_probabilities[adjacent_class] * adjacent_weight,
                             row_probabilities[balanced.positive_class] * positive_weight);
  }
  std::ranges::sort(tradeoffs, std::greater(),
                    [](const auto& tradeoff) { return tradeoff.second / tradeoff.first; });
  balanced.adjacent_class = adjacent_class;
  double loss = 0, variance = 0;
  for (const auto& [cost, benefit] : tradeoffs) {
    loss += cost - benefit;
    variance +=
        cost * adjacent_weight + benefit * positive_weight - (cost - benefit) * (cost - benefit);
    if (loss * loss > variance) break;
    balanced.cost_ratio = cost / benefit;
  }
  return balanced;
}

double find_sensitivity_threshold(double sensitivity, std::size_t positive_class,
                                  std::span<const double> observed,
                                  std::span<const double> probabilities) {
  const std::size_t class_count = probabilities.size() / observed.size();
  std::vector<double> positive_probabilities;
  for (std::size_t row = 0; row < observed.size(); ++row) {
    if (observed[row] == positive_class)
      positive_probabilities.push_back(probabilities[row * class_count + positive_class]);
  }
  if (positive_probabilities.empty()) return 0;
  std::ranges::sort(positive_probabilities);
  const auto rank =
      static_cast<std::size_t>((positive_probabilities.size() + 1) * (1 - sensitivity) + 1e-9);
  return positive_probabilities[std::clamp<std::size_t>(rank, 1, positive_probabilities.size()) -
                                1];
}

}  // namespace thalweg::model_selection
