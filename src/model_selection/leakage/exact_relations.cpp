#include "model_selection/leakage/exact_relations.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

constexpr std::size_t min_relation_rows = 20, screening_row_count = 12, max_leading_features = 150;
// 90% of the errors must be within this fraction of the target's interquartile range. Measured
// parameters that merely agree well, such as total and dissolved nitrogen, exceed it several times
// over.
constexpr double relation_tolerance = 0.025;

using RelationTerms = Eigen::Vector4d;

// A column and its log, each centred on its median and divided by its interquartile range.
struct RobustScaledVariable {
  explicit RobustScaledVariable(std::span<const double> values)
      : linear(scale_by_iqr({values.begin(), values.end()})),
        log(scale_by_iqr(map_to_vector(
            values, [](double value) { return value > 0 ? std::log(value) : missing_value; }))) {}

  static std::vector<double> scale_by_iqr(std::vector<double> values) {
    const std::vector<double> observed_values = stats::drop_missing(values);
    const double median = stats::compute_sample_quantile(observed_values, 0.5),
                 iqr = stats::compute_sample_quantile(observed_values, 0.75) -
                       stats::compute_sample_quantile(observed_values, 0.25);
    for (double& value : values) value = stats::divide_or_nan(value - median, iqr);
    return values;
  }

  std::vector<double> linear, log;
};

// A linear model of y on 1, x, z, and either x * z or z^2.
struct RelationModel {
  const std::vector<double>&y, &x, *z = nullptr;
  bool is_product = false;

  RelationTerms compute_terms(std::size_t row) const {
    const double other = z != nullptr ? (*z)[row] : 0;
    return {1, x[row], other, other * (is_product ? x[row] : other)};
  }

  void find_complete_rows(std::size_t first, std::size_t max_count,
                          std::vector<std::size_t>& rows) const {
    rows.clear();
    for (std::size_t row = first; row < y.size() && rows.size() < max_count; ++row) {
      if (!std::isnan(y[row] + compute_terms(row).sum())) rows.push_back(row);
    }
  }

  // Rounding error grows with magnitude, so extreme rows get lower weights and relative errors.
  double compute_weight(std::size_t row) const {
    return 1 / (1 + std::abs(y[row]) + std::abs(x[row]));
  }
  double compute_error(std::size_t row, const RelationTerms& coefficients) const {
    return std::abs(compute_terms(row).dot(coefficients) - y[row]) /
           std::max(1.0, std::abs(y[row]));
  }

  RelationTerms fit(std::span<const std::size_t> rows) const {
    Eigen::Matrix4d gram = 1e-10 * Eigen::Matrix4d::Identity();
    RelationTerms moments = RelationTerms::Zero();
    for (const std::size_t row : rows) {
      const RelationTerms weighted = compute_terms(row) * compute_weight(row);
      gram += weighted * weighted.transpose();
      moments += weighted * y[row] * compute_weight(row);
    }
    return gram.llt().solve(moments);
  }

  bool fits_most_rows(std::span<const std::size_t> rows, std::size_t min_row_count,
                      const RelationTerms& coefficients) const {
    const std::size_t close_count = std::ranges::count_if(rows, [&](std::size_t row) {
      return compute_error(row, coefficients) < relation_tolerance;
    });
    return rows.size() >= min_row_count && 10 * close_count >= 9 * rows.size();
  }

  // Returns the rows that a constant does not fit. Any feature fits rows where the target is
  // constant.
  std::vector<std::size_t> find_varying_rows(const std::vector<std::size_t>& rows) const {
    const double median = stats::compute_sample_quantile(gather(y, rows), 0.5);
    return filter_to_vector(
        rows, [&](std::size_t row) { return std::abs(y[row] - median) > 4 * relation_tolerance; });
  }

  // Screening on a few rows rejects nearly every pair. A second screening sample tolerates a typo
  // in the first.
  bool is_exact(std::vector<std::size_t>& rows) const {
    for (const std::size_t first : {std::size_t{0}, y.size() / 2}) {
      find_complete_rows(first, screening_row_count, rows);
      if (rows.size() < screening_row_count) continue;
      RelationTerms coefficients = fit(rows);
      const auto is_outlier = [&](std::size_t row) {
        return !(compute_error(row, coefficients) < 4 * relation_tolerance);
      };
      if (std::ranges::any_of(rows, is_outlier)) continue;
      find_complete_rows(0, y.size(), rows);
      std::vector<std::size_t> inliers = rows;
      std::erase_if(inliers, is_outlier);
      coefficients = fit(inliers);
      if (fits_most_rows(rows, min_relation_rows, coefficients) &&
          fits_most_rows(find_varying_rows(rows), min_relation_rows / 2, coefficients))
        return true;
    }
    return false;
  }
};

bool has_univariate_relation(const RobustScaledVariable& y, const RobustScaledVariable& x,
                             std::vector<std::size_t>& rows) {
  return RelationModel{y.linear, x.linear}.is_exact(rows) ||
         RelationModel{y.log, x.log}.is_exact(rows) ||
         RelationModel{y.linear, x.log}.is_exact(rows) ||
         RelationModel{y.log, x.linear}.is_exact(rows);
}

bool has_bivariate_relation(const RobustScaledVariable& y, const RobustScaledVariable& x,
                            const RobustScaledVariable& z, std::vector<std::size_t>& rows) {
  return RelationModel{y.linear, x.linear, &z.linear, true}.is_exact(rows) ||
         RelationModel{y.log, x.log, &z.log, true}.is_exact(rows) ||
         RelationModel{y.log, x.log, &z.linear}.is_exact(rows) ||
         RelationModel{y.log, z.log, &x.linear}.is_exact(rows);
}

// Marks the features most correlated with the target. When a pair reproduces the target, one of the
// two nearly always correlates with it. Testing only pairs that include a marked feature avoids
// quadratic time on wide tables.
std::vector<bool> select_leading_features(std::span<const RobustScaledVariable> x,
                                          const RobustScaledVariable& y) {
  std::vector<bool> is_leading(x.size(), x.size() <= max_leading_features);
  if (x.size() <= max_leading_features) return is_leading;
  const std::vector<double> correlations =
      map_to_vector(x, [&](const RobustScaledVariable& feature) {
        return std::fmax(
            std::fmax(std::abs(stats::compute_pairwise_correlation(feature.linear, y.linear)),
                      std::abs(stats::compute_pairwise_correlation(feature.log, y.log))),
            0);
      });
  std::vector<std::uint32_t> order = make_indices(x.size());
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t feature) { return correlations[feature]; });
  for (const std::size_t feature : std::span(order).first(max_leading_features))
    is_leading[feature] = true;
  return is_leading;
}

}  // namespace

std::vector<ExactRelation> find_exact_relations(std::span<const std::vector<double>> features,
                                                std::span<const double> target) {
  // Shuffle, so that a few consecutive rows cover the whole time range.
  std::vector<std::uint32_t> sample = subsample(target.size(), 500);
  Random(0).shuffle(sample);
  const RobustScaledVariable y(gather(target, sample));
  const std::vector<RobustScaledVariable> x =
      map_to_vector(features, [&](const std::vector<double>& feature) {
        return RobustScaledVariable(gather(feature, sample));
      });
  std::vector<std::size_t> scratch;
  const std::vector<bool> is_sufficient =
      map_to_vector(x, [&](const RobustScaledVariable& feature) {
        return has_univariate_relation(y, feature, scratch);
      });

  const std::vector<bool> is_leading = select_leading_features(x, y);
  std::vector<std::vector<ExactRelation>> relations_by_feature(x.size());
  parallel_for_if_large(x.size(), 100 * x.size() * x.size(), [&](std::size_t feature) {
    if (is_sufficient[feature]) return relations_by_feature[feature].push_back({feature});
    std::vector<std::size_t> rows;
    for (std::size_t other = feature + 1; other < x.size(); ++other) {
      if ((is_leading[feature] || is_leading[other]) && !is_sufficient[other] &&
          has_bivariate_relation(y, x[feature], x[other], rows))
        relations_by_feature[feature].push_back({feature, other});
    }
  });
  std::vector<ExactRelation> relations;
  for (const std::vector<ExactRelation>& feature_relations : relations_by_feature)
    relations.append_range(feature_relations);
  return relations;
}

}  // namespace thalweg::model_selection
