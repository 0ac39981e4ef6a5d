#include "document/variables/variable_points.hpp"

#include <algorithm>

#include "base/sequence.hpp"
#include "document/formatting.hpp"
#include "document/geometry.hpp"
#include "document/variables/variable_figures.hpp"
#include "stats/statistics.hpp"

namespace thalweg::document {
namespace {

// Ignores zeros, which are often unmarked non-detects. Many zeros would otherwise force a linear
// axis that compresses the other values.
bool should_plot_nonzero_on_log_axis(const std::vector<double>& values) {
  const auto nonzero_values = filter_to_vector(values, [](double value) { return value != 0; });
  return 2 * nonzero_values.size() > values.size() && should_use_log_axis(nonzero_values);
}

}  // namespace

std::string format_variable_label(const std::string& name, const std::string& unit) {
  return name.ends_with(unit + ")") || name.ends_with(unit + "]") ? name : append_unit(name, unit);
}

Json serialize_variable_points(const features::VariableValues& variable,
                               std::span<const std::uint32_t> samples) {
  std::vector<double> present_values = stats::drop_missing(variable.values);
  const bool is_log = should_plot_nonzero_on_log_axis(present_values);
  const std::size_t non_positive_count =
      std::erase_if(present_values, [&](double value) { return is_log && value <= 0; });
  if (present_values.empty()) present_values = {0};
  return {{"label", format_variable_label(variable.name, variable.unit)},
          {"isLog", is_log},
          {"least", std::ranges::min(present_values)},
          {"most", std::ranges::max(present_values)},
          {"onEdge", non_positive_count},
          {"values", round_to_digits(gather(variable.values, samples), 6)},
          {"censored", filter_to_vector(make_indices(samples.size()), [&](std::size_t i) {
             return variable.is_censored[samples[i]];
           })}};
}

}  // namespace thalweg::document
