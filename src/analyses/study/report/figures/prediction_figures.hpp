#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Figures for regression. Each function returns an empty value for classification.

// Returns the plots of predicted against observed values, and of the residuals.
document::Blocks make_prediction_section(const Analysis& analysis);
// Returns box plots of the errors by season, concentration and station, for each grouping that has
// at least two groups.
document::Figure make_error_figure(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
