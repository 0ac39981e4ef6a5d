#include "ml/learners/basis_expansion.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t max_basis_categories = 50;  // Rarer categories count as missing.

// The term extrapolates by the width of the training range on each side, and is clipped beyond
// that.
LinearTerm make_numeric_term(std::span<const double> values, double min_skewness) {
  const std::vector<double> observed_values = stats::drop_missing(values);
  if (observed_values.empty()) return {};
  LinearTerm term{.is_log = stats::compute_log_reducible_skewness(observed_values) > min_skewness};
  const auto [min_value, max_value] = std::ranges::minmax(observed_values);
  term.min_value = term.is_log ? stats::compute_half_min_positive(observed_values)
                               : min_value - (max_value - min_value);
  term.max_value =
      term.is_log ? max_value * (max_value / term.min_value) : max_value + (max_value - min_value);
  const auto [mean, sum_squares] = stats::Moments::compute(
      term.is_log ? stats::log_transform(observed_values) : observed_values);
  term.offset = mean;
  term.slope = sum_squares > 0 ? std::sqrt(values.size() / sum_squares) : 0;
  return term;
}

// Returns a centred indicator for each of the most frequent categories. A missing value maps to 0,
// the training mean.
std::vector<LinearTerm> make_category_terms(const TrainingColumn& column) {
  std::vector<double> frequencies(column.category_count());
  const std::vector<double> observed_values = stats::drop_missing(column.values());
  for (const double category : observed_values)
    frequencies[static_cast<std::size_t>(category)] += 1.0 / observed_values.size();
  std::vector<std::uint32_t> top_categories = make_indices(frequencies.size());
  std::ranges::stable_sort(top_categories, std::greater(),
                           [&](std::uint32_t category) { return frequencies[category]; });
  truncate_to(top_categories, max_basis_categories);
  return map_to_vector(top_categories, [&](std::uint32_t category) {
    LinearTerm term{.category_effects =
                        std::vector(frequencies.size() + 1, -frequencies[category])};
    term.category_effects[category] += 1;
    term.category_effects.back() = 0;
    return term;
  });
}

// Returns the weighted sum of `terms`, and advances `coefficient` by one element per term.
LinearTerm combine_terms(std::span<const LinearTerm> terms, const double*& coefficient) {
  if (terms.empty()) return {};
  LinearTerm sum = terms.front();
  sum.slope *= *coefficient;
  std::ranges::fill(sum.category_effects, 0);
  for (const LinearTerm& term : terms) {
    for (std::size_t i = 0; i < sum.category_effects.size(); ++i)
      sum.category_effects[i] += *coefficient * term.category_effects[i];
    ++coefficient;
  }
  return sum;
}

}  // namespace

BasisExpansion make_standardized_basis(const TrainingSet& data, double min_skewness) {
  return map_to_vector(data.features, [&](const TrainingColumn* feature) {
    return feature->category_count() > 0
               ? make_category_terms(*feature)
               : std::vector{make_numeric_term(feature->values(), min_skewness)};
  });
}

std::vector<LinearTerm> apply_coefficients(const BasisExpansion& basis,
                                           std::span<const double> coefficients) {
  const double* next_coefficient = coefficients.data();
  return map_to_vector(basis, [&](const auto& feature_terms) {
    return combine_terms(feature_terms, next_coefficient);
  });
}

}  // namespace thalweg::ml
