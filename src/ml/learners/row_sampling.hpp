// Row sampling for one tree. Each sampler sets `Gradients::sample`, and may reweight the rows to
// keep gradient sums unbiased.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "ml/tree/gradients.hpp"

namespace thalweg::ml {

// Samples exactly `fraction` of `rows`, rounded down, and at least one row.
void sample_rows_without_replacement(std::span<const RowIndex> rows, double fraction,
                                     Random& random, Gradients& gradients);

// Samples each row independently with `probability`.
void sample_bernoulli(std::span<const RowIndex> rows, double probability, Random& random,
                      Gradients& gradients);

// Gradient-based one-side sampling (Ke et al. 2017): keeps the `top_fraction` of `rows` with the
// largest gradients, and draws `other_fraction` of `rows` from the remainder.
void sample_goss(std::span<const RowIndex> rows, double top_fraction, double other_fraction,
                 Random& random, Gradients& gradients);

// Minimal variance sampling (Ibragimov and Gusev 2019). Inclusion probabilities are proportional to
// sqrt(gradient^2 + mean_step_size^2), capped at 1, and sum to `fraction` of the row count.
void sample_minimal_variance(double fraction, double mean_step_size, Random& random,
                             Gradients& gradients);

// Keeps every row, weighted by an exponential variate raised to the power `temperature`.
void apply_bayesian_bootstrap(double temperature, Random& random, Gradients& gradients);

// Returns how often each row occurs in `draw_count` draws with replacement. Draws are proportional
// to `weights`, or uniform if it is empty.
std::vector<double> draw_bootstrap_counts(std::size_t row_count, std::size_t draw_count,
                                          std::span<const double> weights, Random& random);

}  // namespace thalweg::ml
