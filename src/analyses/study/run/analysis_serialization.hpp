// Lossless binary serialization of one analysis, for another process of the same Thalweg version.
// It is not a storage format.
#pragma once

#include <string>
#include <string_view>

#include "analyses/study/run/analysis_runner.hpp"

namespace thalweg::study {

std::string serialize_analysis(const AnalysisOutput& output);

// Returns the output that `serialize_analysis` encoded. Throws if `bytes` is too short or too long.
AnalysisOutput deserialize_analysis(std::string_view bytes);

}  // namespace thalweg::study
