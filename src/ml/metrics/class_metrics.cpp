#include "ml/metrics/class_metrics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

// Returns the probability that a row of class `class_index` ranks above a row of another class.
// Ties count as 1/2.
double compute_roc_auc(std::span<const double> observed, std::span<const double> probabilities,
                       std::size_t class_index) {
  const std::size_t class_count = probabilities.size() / observed.size();
  std::vector<double> positives, negatives;
  for (std::size_t row = 0; row < observed.size(); ++row)
    (observed[row] == class_index ? positives : negatives)
        .push_back(probabilities[row * class_count + class_index]);
  std::ranges::sort(positives);
  std::ranges::sort(negatives);
  std::size_t below_count = 0, at_or_below_count = 0, doubled_u_statistic = 0;
  for (const double positive : positives) {
    while (below_count < negatives.size() && negatives[below_count] < positive) ++below_count;
    while (at_or_below_count < negatives.size() && negatives[at_or_below_count] <= positive)
      ++at_or_below_count;
    doubled_u_statistic += below_count + at_or_below_count;
  }
  return stats::divide_or_nan(doubled_u_statistic, 2.0 * positives.size() * negatives.size());
}

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

std::vector<double> compute_log_losses(std::span<const double> observed,
                                       std::span<const double> probabilities) {
  const std::size_t class_count = probabilities.size() / observed.size();
  return map_to_vector(make_indices(observed.size()), [&](std::size_t row) {
    const double true_class_probability =
        probabilities[row * class_count + static_cast<std::size_t>(observed[row])];
    return 0 - std::log(std::max(true_class_probability, std::numeric_limits<double>::epsilon()));
  });
}

std::vector<Score> compute_probability_scores(std::string_view partition,
                                              std::span<const double> observed,
                                              std::span<const double> probabilities,
                                              std::span<const std::string> class_names) {
  double sum_squares = 0;
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    sum_squares += std::pow(
        probabilities[i] - (observed[i / class_names.size()] == i % class_names.size()), 2);
  }
  const std::vector<double> aucs =
      map_to_vector(make_indices(class_names.size()), [&](std::size_t class_index) {
        return compute_roc_auc(observed, probabilities, class_index);
      });
  const std::string partition_name(partition);
  std::vector<Score> scores{
      {partition_name, "log_loss",
       stats::Moments::compute(compute_log_losses(observed, probabilities)).mean},
      {partition_name, "brier", sum_squares / observed.size() / (class_names.size() == 2 ? 2 : 1)},
      {partition_name, "auc", stats::Moments::compute(stats::drop_missing(aucs)).mean}};
  for (std::size_t i = 0; i < class_names.size(); ++i)
    scores.push_back({partition_name, "auc:" + class_names[i], aucs[i]});
  return scores;
}

std::vector<Score> compute_decision_scores(std::string_view partition,
                                           std::span<const double> observed,
                                           std::span<const double> predicted_classes,
                                           std::span<const std::string> class_names,
                                           std::size_t positive_class) {
  std::vector<double> actual_counts(class_names.size()), predicted_counts = actual_counts,
                                                         correct_counts = actual_counts;
  for (std::size_t row = 0; row < observed.size(); ++row) {
    ++actual_counts[static_cast<std::size_t>(observed[row])];
    ++predicted_counts[static_cast<std::size_t>(predicted_classes[row])];
    correct_counts[static_cast<std::size_t>(predicted_classes[row])] +=
        observed[row] == predicted_classes[row];
  }
  const double row_count = observed.size(),
               correct_total = std::accumulate(correct_counts.begin(), correct_counts.end(), 0.0);
  const double excess_agreement = correct_total * row_count - dot(actual_counts, predicted_counts);
  const double mcc_denominator =
      std::sqrt((row_count * row_count - dot(actual_counts, actual_counts)) *
                (row_count * row_count - dot(predicted_counts, predicted_counts)));
  const std::string partition_name(partition);
  // By convention, the MCC of a constant prediction is 0.
  std::vector<Score> scores{
      {partition_name, "accuracy", correct_total / row_count},
      {partition_name, "kappa",
       stats::divide_or_nan(excess_agreement,
                            row_count * row_count - dot(actual_counts, predicted_counts))},
      {partition_name, "mcc", mcc_denominator == 0 ? 0 : excess_agreement / mcc_denominator},
      {partition_name, "flagged", predicted_counts[positive_class] / row_count}};
  for (std::size_t i = 0; i < class_names.size(); ++i) {
    scores.push_back({partition_name, "precision:" + class_names[i],
                      stats::divide_or_nan(correct_counts[i], predicted_counts[i])});
    scores.push_back({partition_name, "sensitivity:" + class_names[i],
                      stats::divide_or_nan(correct_counts[i], actual_counts[i])});
    scores.push_back(
        {partition_name, "f1:" + class_names[i],
         stats::divide_or_nan(2 * correct_counts[i], actual_counts[i] + predicted_counts[i])});
  }
  return scores;
}

}  // namespace thalweg::ml
