#include "features/variables/correlations.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "stats/statistics.hpp"

namespace thalweg::features {
namespace {

// Each pair of variables has different complete samples, and so different ranks. After one sort,
// those ranks can be computed by counting.
struct RankedVariable {
  std::vector<double> values;
  std::vector<bool> is_censored;
  std::vector<std::uint32_t> dense_ranks;  // Each value's index among the distinct values.
  std::size_t distinct_count = 0;

  static RankedVariable from_variable(const VariableValues& variable,
                                      std::span<const std::uint32_t> samples) {
    std::vector<double> values = gather(variable.values, samples);
    std::vector<double> unique_values = stats::drop_missing(values);
    std::ranges::sort(unique_values);
    unique_values.erase(std::ranges::unique(unique_values).begin(), unique_values.end());
    auto dense_ranks = map_to_vector(values, [&](double value) -> std::uint32_t {
      return std::ranges::lower_bound(unique_values, value) - unique_values.begin();
    });
    return {std::move(values), gather(variable.is_censored, samples), std::move(dense_ranks),
            unique_values.size()};
  }

  std::vector<double> compute_ranks(std::span<const std::uint32_t> samples) const {
    std::vector<std::uint32_t> cumulative_counts(distinct_count + 1);
    for (const std::uint32_t sample : samples) ++cumulative_counts[dense_ranks[sample] + 1];
    std::partial_sum(cumulative_counts.begin(), cumulative_counts.end(), cumulative_counts.begin());
    return map_to_vector(samples, [&](std::uint32_t sample) {
      return (cumulative_counts[dense_ranks[sample]] + cumulative_counts[dense_ranks[sample] + 1]) /
             2.0;
    });
  }
};

bool has_detected(const RankedVariable& variable, std::span<const std::uint32_t> samples) {
  return std::ranges::any_of(samples,
                             [&](std::uint32_t sample) { return !variable.is_censored[sample]; });
}

Correlation correlate_pair(const RankedVariable& x, const RankedVariable& y) {
  const auto complete_samples = filter_to_vector(
      make_indices(x.values.size()),
      [&](std::uint32_t sample) { return !std::isnan(x.values[sample] + y.values[sample]); });
  if (complete_samples.size() < 3 || !has_detected(x, complete_samples) ||
      !has_detected(y, complete_samples))
    return {complete_samples.size()};
  return {complete_samples.size(),
          stats::compute_correlation(gather(x.values, complete_samples),
                                     gather(y.values, complete_samples)),
          stats::compute_correlation(x.compute_ranks(complete_samples),
                                     y.compute_ranks(complete_samples))};
}

}  // namespace

CorrelationMatrix compute_correlations(std::span<const VariableValues> variables) {
  if (variables.empty()) return {};
  const auto samples = subsample(variables[0].values.size(), max_correlation_samples);
  std::vector<RankedVariable> ranked(variables.size());
  parallel_for_isolated(ranked.size(), [&](std::size_t i) {
    ranked[i] = RankedVariable::from_variable(variables[i], samples);
  });
  CorrelationMatrix matrix(ranked.size(), std::vector<Correlation>(ranked.size()));
  parallel_for_isolated(ranked.size(), [&](std::size_t i) {
    for (std::size_t j = i; j < ranked.size(); ++j)
      matrix[i][j] = matrix[j][i] = correlate_pair(ranked[i], ranked[j]);
  });
  return matrix;
}

}  // namespace thalweg::features
