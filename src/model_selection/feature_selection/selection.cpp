#include "model_selection/feature_selection/selection.hpp"

#include <algorithm>
#include <deque>
#include <limits>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

// Mutual information and RFE rank features equally well on a subsample of this size.
constexpr std::size_t max_ranking_rows = 10'000;

double compute_eta_squared(const ml::TrainingColumn& feature, std::span<const double> target,
                           double& degrees_of_freedom) {
  const stats::Moments moments = stats::Moments::compute(target);
  std::vector<double> sums(feature.category_count()), counts(feature.category_count());
  for (std::size_t row = 0; row < target.size(); ++row) {
    const auto category = static_cast<std::size_t>(feature.values()[row]);
    sums[category] += target[row] - moments.mean;
    ++counts[category];
  }
  double between_sum_squares = 0;
  for (std::size_t i = 0; i < sums.size(); ++i)
    between_sum_squares += sums[i] * sums[i] / std::max(counts[i], 1.0);
  degrees_of_freedom = std::ranges::count_if(counts, [](double count) { return count > 0; }) - 1;
  return stats::divide_or_nan(between_sum_squares, moments.sum_squared_deviations);
}

// For classification the roles are swapped: `labels` is the categorical variable and `feature` the
// numeric one. For a categorical feature, the F statistic is replaced by the likelihood-ratio
// chi-squared per degree of freedom.
double score_for_classification(const ml::TrainingColumn& feature, const ml::TrainingColumn& labels,
                                bool uses_f_statistic, Random random) {
  if (feature.category_count() == 0)
    return uses_f_statistic ? compute_f_statistic(labels, feature.values())
                            : compute_mutual_information(labels, feature.values(), random);
  const double information = compute_mutual_information(feature, labels);
  return uses_f_statistic ? 2 * information * feature.values().size() /
                                ((feature.category_count() - 1) * (labels.category_count() - 1))
                          : information;
}

}  // namespace

double compute_f_statistic(const ml::TrainingColumn& feature, std::span<const double> target) {
  double degrees_of_freedom = 1;
  const double explained = feature.category_count() > 0
                               ? compute_eta_squared(feature, target, degrees_of_freedom)
                               : std::pow(stats::compute_correlation(feature.values(), target), 2);
  const double unexplained = std::max(1 - explained, std::numeric_limits<double>::epsilon());
  return std::fmax(stats::divide_or_nan(explained, degrees_of_freedom) / unexplained *
                       (target.size() - degrees_of_freedom - 1),
                   0);
}

std::vector<FeatureRank> rank_features(std::string_view selector, const ml::TrainingSet& data,
                                       std::size_t keep_count, Random random) {
  const bool uses_f_statistic = selector == "f_statistic";
  const std::vector<RowIndex> rows =
      subsample(data.row_count(), uses_f_statistic ? data.row_count() : max_ranking_rows);
  const std::vector<double> target = gather(data.target, rows);
  ml::TrainingSet imputed{
      .target = target, .progress = data.progress, .class_count = data.class_count};
  std::deque<ml::TrainingColumn> columns;
  for (const ml::TrainingColumn* feature : data.features) {
    const std::size_t category_count = feature->category_count();
    const double fill_value =
        category_count > 0 ? category_count
                           : stats::Moments::compute(stats::drop_missing(feature->values())).mean;
    imputed.features.push_back(&columns.emplace_back(
        features::ImputerScaler{std::isnan(fill_value) ? 0 : fill_value}.transform(
            gather(feature->values(), rows)),
        category_count > 0 ? category_count + 1 : 0));
  }
  if (selector == "rfe") return eliminate_recursively(imputed, keep_count, random);

  const ml::TrainingColumn labels(target, data.class_count);
  std::vector<FeatureRank> ranks(columns.size());
  parallel_for_isolated(ranks.size(), [&](std::size_t i) {
    const Random feature_random = random.derive_stream(i);
    if (data.task_type() == ml::TaskType::classification) {
      ranks[i] = {i,
                  score_for_classification(columns[i], labels, uses_f_statistic, feature_random)};
    } else {
      ranks[i] = {i, uses_f_statistic
                         ? compute_f_statistic(columns[i], target)
                         : compute_mutual_information(columns[i], target, feature_random)};
    }
  });
  std::ranges::stable_sort(ranks, std::greater(), &FeatureRank::score);
  return ranks;
}

}  // namespace thalweg::model_selection
