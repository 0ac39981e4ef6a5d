#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the figures of the measurements: a correlation heat map, then collapsible sections. Empty
// if `analysis` has no readings.
document::Blocks make_measurement_figures(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
