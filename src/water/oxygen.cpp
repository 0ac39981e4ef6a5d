#include "water/oxygen.hpp"

#include <cmath>

#include "base/measurement.hpp"

namespace thalweg::water {
namespace {

constexpr double zero_celsius = 273.15;

// Corrects for water vapour pressure and for the non-ideal behaviour of oxygen.
double compute_pressure_factor(double celsius, double atmospheres) {
  const double kelvin = celsius + zero_celsius;
  const double vapour_pressure = std::exp(11.8571 - 3840.70 / kelvin - 216961 / (kelvin * kelvin));
  const double theta = 9.75e-4 - 1.426e-5 * celsius + 6.436e-8 * celsius * celsius;
  return (atmospheres - vapour_pressure) * (1 - theta * atmospheres) /
         ((1 - vapour_pressure) * (1 - theta));
}

}  // namespace

double compute_oxygen_saturation(double celsius, double salinity, double altitude) {
  if (celsius < -2 || celsius > 50) return missing_value;
  const double inverse_kelvin = 1 / (celsius + zero_celsius);
  const double log_freshwater_saturation =
      -139.34411 +
      inverse_kelvin *
          (1.575701e5 +
           inverse_kelvin *
               (-6.642308e7 + inverse_kelvin * (1.2438e10 - inverse_kelvin * 8.621949e11)));
  const double salinity_correction =
      salinity * (0.017674 + inverse_kelvin * (-10.754 + inverse_kelvin * 2140.7));
  const double atmospheres = std::pow(1 - 2.25577e-5 * altitude, 5.25588);
  return std::exp(log_freshwater_saturation - salinity_correction) *
         compute_pressure_factor(celsius, atmospheres);
}

double compute_deoxygenation_rate(double celsius) {
  return deoxygenation_rate_at_20_celsius *
         std::pow(deoxygenation_temperature_coefficient, celsius - 20);
}

}  // namespace thalweg::water
