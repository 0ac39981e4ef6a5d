#pragma once

namespace thalweg::water {

// Returns the dissolved oxygen concentration, in mg/L, of water in equilibrium with moist air
// (Benson and Krause 1984), at the standard atmosphere's pressure for `altitude` in metres. Returns
// NaN if `celsius` is outside [-2, 50].
double compute_oxygen_saturation(double celsius, double salinity, double altitude);

// Returns K1, the first-order rate at which oxygen demand is exerted, per day.
double compute_deoxygenation_rate(double celsius);
inline constexpr double deoxygenation_rate_at_20_celsius = 0.3,
                        deoxygenation_temperature_coefficient = 1.047;

}  // namespace thalweg::water
