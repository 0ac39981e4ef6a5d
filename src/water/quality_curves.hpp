// Sub-index curves, which map one parameter's value to a quality from 0 to 100. The equations are
// secondary transcriptions of the curves that CETESB publishes. Each returns NaN for NaN.
#pragma once

#include <span>

namespace thalweg::water {

double compute_oxygen_subindex(double percent_saturation);
double compute_coliform_subindex(double per_100_millilitres);
double compute_ph_subindex(double ph);
double compute_bod_subindex(double milligrams_per_litre);
double compute_nitrogen_subindex(double milligrams_per_litre_as_n);
double compute_phosphate_subindex(double milligrams_per_litre_as_po4);
double compute_turbidity_subindex(double ntu);
double compute_solids_subindex(double milligrams_per_litre);

// Returns the weighted geometric mean of the values that are not NaN. `value_weight_pairs`
// alternates values and weights.
double compute_weighted_geometric_mean(std::span<const double> value_weight_pairs);

}  // namespace thalweg::water
