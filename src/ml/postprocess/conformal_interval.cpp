#include "ml/postprocess/conformal_interval.hpp"

#include <algorithm>

namespace thalweg::ml {

double ConformalInterval::compute_exceedance_probability(double predicted, double ensemble_stddev,
                                                         double error_factor) const {
  if (residual_quantiles.size() < 2) return missing_value;
  const auto compute_cdf = [&](double value) -> double {
    const double residual =
        (value - predicted) / (error_factor * compute_residual_scale(predicted, ensemble_stddev));
    const auto next = std::ranges::upper_bound(residual_quantiles, residual);
    if (next == residual_quantiles.begin() || next == residual_quantiles.end())
      return next == residual_quantiles.end();
    const double fractional_rank =
        next - residual_quantiles.begin() - (*next - residual) / (*next - next[-1]);
    return fractional_rank / (residual_quantiles.size() - 1);
  };
  const double probability = (std::isnan(lower_limit) ? 0 : compute_cdf(lower_limit)) +
                             (std::isnan(upper_limit) ? 0 : 1 - compute_cdf(upper_limit));
  return std::min(std::max(probability, min_probability), 1 - min_probability);
}

}  // namespace thalweg::ml
