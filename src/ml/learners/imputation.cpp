#include "ml/learners/imputation.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>

#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t max_imputer_rows = 2000, max_imputer_features = 64, min_observed_count = 5;
constexpr int max_em_iteration_count = 30;
constexpr double em_tolerance = 0.003;  // Mean change per row, in standard deviations.

struct StandardizedFeature {
  std::size_t index;
  LinearTerm term;
  std::vector<double> values;  // In the sampled rows; NaN where missing.
  double target_correlation;
};

// Returns nullopt for a feature that is constant or has too few values.
std::optional<StandardizedFeature> standardize_feature(const TrainingSet& data, std::size_t index,
                                                       std::span<const RowIndex> rows) {
  std::vector<double> values = gather(data.features[index]->values(), rows);
  const std::vector<double> observed = stats::drop_missing(values);
  if (observed.size() < min_observed_count) return {};
  LinearTerm term{.is_log = stats::compute_log_reducible_skewness(observed) > 0};
  term.min_value =
      term.is_log ? stats::compute_half_min_positive(observed) : std::ranges::min(observed);
  term.max_value = std::ranges::max(observed);
  const auto [mean, sum_squares] =
      stats::Moments::compute(term.is_log ? stats::log_transform(observed) : observed);
  term.offset = mean;
  term.slope = std::sqrt(observed.size() / sum_squares);
  if (!std::isfinite(term.slope) || term.slope == 0 || term.min_value == term.max_value) return {};
  for (double& value : values) value = std::isnan(value) ? missing_value : term.evaluate(value);
  const double correlation = stats::compute_pairwise_correlation(values, gather(data.target, rows));
  return StandardizedFeature{index, term, std::move(values), std::fmax(std::abs(correlation), 0)};
}

std::vector<StandardizedFeature> select_imputer_features(const TrainingSet& data,
                                                         const Learner& learner,
                                                         std::span<const RowIndex> rows) {
  std::vector<StandardizedFeature> features;
  for (std::size_t index = 0; index < data.features.size(); ++index) {
    if (data.features[index]->category_count() > 0) continue;
    std::optional<StandardizedFeature> feature = standardize_feature(data, index, rows);
    if (feature && (learner.get_traits().uses_imputation ||
                    10 * stats::drop_missing(feature->values).size() > 9 * rows.size()))
      features.push_back(std::move(*feature));
  }
  std::ranges::stable_sort(features, std::greater(), &StandardizedFeature::target_correlation);
  truncate_to(features, max_imputer_features);
  std::ranges::sort(features, {}, &StandardizedFeature::index);
  return features;
}

// Returns weights that add up to 1, and halve over 12% of the rows outside `window`.
VectorXd compute_window_weights(const TrainingSet& data, std::span<const RowIndex> rows,
                                RowWindow window) {
  const double half_life = std::max(0.12 * data.row_count(), 20.0);
  const VectorXd weights = VectorXd::NullaryExpr(rows.size(), [&](Eigen::Index i) {
    const double row = rows[i];
    const double distance = std::max({window.begin - row, row + 1 - window.end, 0.0});
    return data.weight(rows[i]) * std::exp2(-distance / half_life);
  });
  return weights / weights.sum();
}

struct MultivariateNormalFit {
  VectorXd mean;
  MatrixXd precision;
};

// Correlations are shrunk towards 0, by less as the effective sample size grows.
MultivariateNormalFit fit_multivariate_normal(const MatrixXd& values, const VectorXd& weights) {
  constexpr double min_variance = 1e-3;
  const Eigen::Index feature_count = values.cols();
  const double shrinkage = (3 + feature_count / 5.0) * weights.squaredNorm();
  MultivariateNormalFit fit{VectorXd::Zero(feature_count),
                            MatrixXd::Identity(feature_count, feature_count)};
  VectorXd& mean = fit.mean;
  MatrixXd completed = values;  // With conditional means for the missing values.
  std::vector<Eigen::Index> missing;
  double change = HUGE_VAL;
  for (int iteration = 0; iteration < max_em_iteration_count && change > em_tolerance;
       ++iteration) {
    change = 0;
    MatrixXd covariance = MatrixXd::Zero(feature_count, feature_count);
    for (Eigen::Index row = 0; row < values.rows(); ++row) {
      missing.clear();
      for (Eigen::Index i = 0; i < feature_count; ++i) {
        if (std::isnan(values(row, i))) missing.push_back(i);
      }
      if (missing.empty()) continue;
      VectorXd deviations = values.row(row).transpose() - mean;
      deviations(missing).setZero();
      const MatrixXd conditional_covariance =
          MatrixXd(fit.precision(missing, missing))
              .llt()
              .solve(MatrixXd::Identity(missing.size(), missing.size()));
      const VectorXd products = fit.precision * deviations;
      const VectorXd imputed = mean(missing) - conditional_covariance * VectorXd(products(missing));
      const double distance = (imputed - VectorXd(completed(row, missing).transpose())).norm();
      change += iteration == 0 ? 1 : weights[row] * distance;
      completed(row, missing) = imputed.transpose();
      covariance(missing, missing) += weights[row] * conditional_covariance;
    }
    mean = completed.transpose() * weights;
    const MatrixXd centred =
        weights.cwiseSqrt().asDiagonal() * (completed.rowwise() - mean.transpose());
    covariance += centred.transpose() * centred;
    covariance.diagonal() = covariance.diagonal().array() * (1 + shrinkage) + min_variance;
    fit.precision = covariance.llt().solve(MatrixXd::Identity(feature_count, feature_count));
  }
  return fit;
}

}  // namespace

Imputer fit_imputer(const TrainingSet& data, const Learner& learner, RowWindow window) {
  const std::vector<RowIndex> rows = subsample(data.row_count(), max_imputer_rows);
  const std::vector<StandardizedFeature> features = select_imputer_features(data, learner, rows);
  if (features.empty()) return {};
  MatrixXd values(rows.size(), features.size());
  for (Eigen::Index i = 0; i < values.cols(); ++i)
    values.col(i) = VectorXd::Map(features[i].values.data(), values.rows());
  const MultivariateNormalFit fit =
      fit_multivariate_normal(values, compute_window_weights(data, rows, window));
  Imputer imputer{.sensitivities = std::vector<double>(features.size())};
  for (Eigen::Index i = 0; i < values.cols(); ++i) {
    imputer.features.push_back(features[i].index);
    imputer.terms.push_back(features[i].term);
    imputer.terms.back().offset += fit.mean[i] / features[i].term.slope;
    imputer.precision.emplace_back(fit.precision.col(i).begin(), fit.precision.col(i).end());
  }
  return imputer;
}

Imputer fit_imputer(const TrainingSet& data, const Learner& learner) {
  return fit_imputer(data, learner,
                     {data.is_in_time_order ? data.row_count() - 1 : 0, data.row_count()});
}

ImputedTrainingSet::ImputedTrainingSet(const TrainingSet& data, const Learner& learner)
    : set(data) {
  if (!learner.get_traits().uses_imputation || !data.matrix().has_missing()) return;
  const Imputer imputer = fit_imputer(data, learner, {0, data.row_count()});
  ImputedRows imputed(data.matrix(), std::array{&imputer});
  for (std::size_t feature = 0; feature < imputed.copies.size(); ++feature) {
    if (!imputed.copies[feature].empty())
      set.features[feature] = &columns_.emplace_back(std::move(imputed.copies[feature]));
  }
}

}  // namespace thalweg::ml
