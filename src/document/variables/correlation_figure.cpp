#include <fmt/core.h>

#include <algorithm>

#include "base/sequence.hpp"
#include "document/geometry.hpp"
#include "document/panel.hpp"
#include "document/variables/variable_figures.hpp"

namespace thalweg::document {

Figure make_correlation_figure(std::span<const features::VariableValues> variables,
                               const features::CorrelationMatrix& correlations,
                               CorrelationMethod coefficient) {
  if (variables.size() < 2) return {};
  const bool is_spearman = coefficient == CorrelationMethod::spearman;
  std::vector<std::vector<double>> triangle;
  for (std::size_t row = 1; row < variables.size(); ++row) {
    triangle.push_back(round_to_digits(map_to_vector(std::span(correlations[row]).first(row),
                                                     is_spearman ? &features::Correlation::spearman
                                                                 : &features::Correlation::pearson),
                                       4));
  }
  const bool has_censored =
      std::ranges::any_of(variables, [](const features::VariableValues& variable) {
        return std::ranges::contains(variable.is_censored, true);
      });
  return {fmt::format("{} of each pair of variables, over the samples that have both.{}",
                      is_spearman ? "Spearman’s rank correlation" : "Pearson’s correlation",
                      has_censored
                          ? " Non-detects are at their stand-in values, so two variables whose "
                            "limits changed together can seem related."
                          : ""),
          {make_fixed_panel("correlations",
                            {{"legend", is_spearman ? "Spearman’s ρ" : "Pearson’s r"},
                             {"names", map_to_vector(variables, &features::VariableValues::name)},
                             {"triangle", triangle}})}};
}

}  // namespace thalweg::document
