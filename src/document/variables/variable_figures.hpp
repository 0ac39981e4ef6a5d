// Figures of the variables, independent of any model. All `variables` must have the same samples. A
// Figure without data has no panels.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "document/document.hpp"
#include "features/variables/correlations.hpp"

namespace thalweg::document {

// Returns "TP (mg/L)". Does not repeat the unit if `name` already ends with it, as a full header
// used to distinguish two columns does.
std::string format_variable_label(const std::string& name, const std::string& unit);

enum class CorrelationMethod { pearson, spearman };

// Returns a heat map of `correlations`, the correlation matrix of `variables`.
Figure make_correlation_figure(std::span<const features::VariableValues> variables,
                               const features::CorrelationMatrix& correlations,
                               CorrelationMethod coefficient);

inline constexpr std::size_t max_pair_plot_variables = 10;

// Returns a scatter plot matrix, with histograms, of the first `max_pair_plot_variables` variables.
Figure make_pair_plot(std::span<const features::VariableValues> variables);

// Returns one plot per variable, paginated into figures. `times` has seconds or NaN for each
// sample, in any order; if it is empty, the samples are plotted by index.
std::vector<Figure> make_time_series_figures(std::span<const features::VariableValues> variables,
                                             std::span<const double> times,
                                             bool has_several_stations);

}  // namespace thalweg::document
