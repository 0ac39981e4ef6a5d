#include "features/variables/z_scores.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::features {
namespace {

// Non-detects with different limits have different substitutes, but are not known to differ.
bool is_informative(const VariableValues& variable) {
  const std::vector<double> observed_values = stats::drop_missing(variable.values);
  const std::size_t censored_count = std::ranges::count(variable.is_censored, true);
  return 2 * observed_values.size() >= variable.values.size() &&
         censored_count < observed_values.size() &&
         stats::Moments::compute(observed_values).sum_squared_deviations > 0;
}

// A log transform barely changes a variable with a narrow range, such as pH.
bool should_log_transform(std::span<const double> values) {
  return stats::is_skewed(values) && std::ranges::max(values) >= 10 * std::ranges::min(values);
}

std::vector<double> standardize_values(std::vector<double> values) {
  const std::vector<double> observed_values = stats::drop_missing(values);
  const auto [mean, sum_squares] = stats::Moments::compute(observed_values);
  const double stddev = sum_squares > 0 ? std::sqrt(sum_squares / observed_values.size()) : 1;
  for (double& value : values) value = (value - mean) / stddev;
  return values;
}

}  // namespace

ZScores::ZScores(std::span<const VariableValues> all_variables)
    : variables(filter_to_vector(make_indices(all_variables.size()),
                                 [&](std::size_t i) { return is_informative(all_variables[i]); })) {
  if (variables.empty()) return;
  samples = filter_to_vector(make_indices(all_variables[0].values.size()), [&](std::size_t sample) {
    const auto is_observed = [&](std::size_t i) {
      return !std::isnan(all_variables[i].values[sample]);
    };
    return 2 * std::ranges::count_if(variables, is_observed) >= std::ssize(variables);
  });
  for (const std::size_t i : variables) {
    const std::vector<double> selected_values = gather(all_variables[i].values, samples);
    is_log.push_back(should_log_transform(stats::drop_missing(selected_values)));
    values.push_back(standardize_values(is_log.back() ? stats::log_transform(selected_values)
                                                      : selected_values));
  }
}

ml::SampleMatrix ZScores::get_imputed_values() const {
  ml::SampleMatrix imputed = values;
  for (std::vector<double>& variable : imputed)
    std::ranges::replace_if(variable, [](double value) { return std::isnan(value); }, 0);
  return imputed;
}

}  // namespace thalweg::features
