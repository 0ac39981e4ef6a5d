#pragma once

#include <vector>

#include "features/preprocess/temporal_feature_spec.hpp"
#include "features/temporal/series.hpp"

namespace thalweg::features {

// Returns the feature that `spec` describes, with one value per sample. `series` must have been
// built from `column`.
table::Column compute_lag_feature(const LagFeatureSpec& spec, const table::Column& column,
                                  const Series& series, const Timeline& samples);

// Returns, for each sample, the age in seconds of the latest reading at (sample time -
// `spec.lag_seconds`), or NaN if there is no reading.
std::vector<double> compute_reading_ages(const LagFeatureSpec& spec, const Series& series,
                                         const Timeline& samples);

}  // namespace thalweg::features
