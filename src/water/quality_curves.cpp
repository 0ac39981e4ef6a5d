#include "water/quality_curves.hpp"

#include <algorithm>
#include <cmath>

#include "base/measurement.hpp"

namespace thalweg::water {
namespace {

// The fitted segments slightly exceed 100 near their breakpoints. Returns NaN if `x` is NaN.
double clamp_subindex(double x, double subindex) {
  return std::isnan(x) ? missing_value : std::min(subindex, 100.0);
}

}  // namespace

double compute_oxygen_subindex(double x) {
  if (x <= 50) return 3 + x * (0.34 + x * (0.008095 + x * 1.35252e-5));
  if (x <= 85) return 3 + x * (-1.166 + x * (0.058 - x * 3.803435e-4));
  if (x <= 100) return clamp_subindex(x, 3 + 3.7745 * std::pow(x, 0.704889));
  return clamp_subindex(x, x <= 140 ? 3 + x * (2.9 + x * (-0.02496 + x * 5.60919e-5)) : 50);
}

double compute_coliform_subindex(double per_100_millilitres) {
  if (per_100_millilitres <= 1) return 100;
  const double x = std::log10(per_100_millilitres);
  if (x <= 1) return 100 - 33.5 * x;
  return clamp_subindex(x, x <= 5 ? 100 + x * (-37.2 + x * 3.60743) : 3);
}

double compute_ph_subindex(double x) {
  if (x <= 2) return 2;
  if (x <= 4) return 13.6 + x * (-10.64 + x * 2.4364);
  if (x <= 6.2) return 155.5 + x * (-77.36 + x * 10.2481);
  if (x <= 7) return -657.2 + x * (197.38 - x * 12.9167);
  if (x <= 8) return -427.8 + x * (142.05 - x * 9.695);
  if (x <= 8.5) return 216 - 16 * x;
  if (x <= 9) return 1415823 * std::exp(-1.1507 * x);
  if (x <= 10) return 288 - 27 * x;
  return clamp_subindex(x, x <= 12 ? 633 + x * (-106.5 + x * 4.5) : 3);
}

double compute_bod_subindex(double x) {
  if (x <= 5) return 99.96 * std::exp(-0.1232728 * x);
  if (x <= 15) return 104.67 - 31.5463 * std::log(x);
  return clamp_subindex(x, x <= 30 ? 4394.91 * std::pow(x, -1.99809) : 2);
}

double compute_nitrogen_subindex(double x) {
  if (x <= 10) return 100 + x * (-8.169 + x * 0.3059);
  if (x <= 60) return 101.9 - 23.1023 * std::log(x);
  return clamp_subindex(x, x <= 100 ? 159.3148 * std::exp(-0.0512842 * x) : 1);
}

double compute_phosphate_subindex(double x) {
  if (x <= 1) return 99.9 * std::exp(-0.91629 * x);
  if (x <= 5) return 57.6 + x * (-20.178 + x * 2.1326);
  return clamp_subindex(x, x <= 10 ? 19.8 * std::exp(-0.13544 * x) : 5);
}

double compute_turbidity_subindex(double x) {
  if (x <= 25) return clamp_subindex(x, 100.17 + x * (-2.67 + x * 0.03775));
  return clamp_subindex(x, x <= 100 ? 84.96 * std::exp(-0.016206 * x) : 5);
}

double compute_solids_subindex(double x) {
  if (x <= 150) return 79.75 + x * (0.166 - x * 0.001088);
  return clamp_subindex(x, x <= 500 ? 101.67 - 0.13917 * x : 32);
}

double compute_weighted_geometric_mean(std::span<const double> value_weight_pairs) {
  double weighted_log_sum = 0, weight_sum = 0;
  for (std::size_t i = 0; i + 1 < value_weight_pairs.size(); i += 2) {
    if (std::isnan(value_weight_pairs[i])) continue;
    weighted_log_sum += value_weight_pairs[i + 1] * std::log(value_weight_pairs[i]);
    weight_sum += value_weight_pairs[i + 1];
  }
  return weight_sum > 0 ? std::exp(weighted_log_sum / weight_sum) : missing_value;
}

}  // namespace thalweg::water
