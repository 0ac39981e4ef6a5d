// The analyses that this build has. To add one, create src/analyses/NAME with a layer job/ whose
// job.hpp declares `NAME::get_traits()`, and add NAME to THALWEG_ANALYSES in CMakeLists.txt.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analyses/framework/analysis_job.hpp"

namespace thalweg::analyses {

std::span<const AnalysisTraits> list_analyses();

// Throws std::out_of_range if no analysis is called `name`.
const AnalysisTraits& get_analysis(std::string_view name);

// Returns the analysis whose output directory has the most of `file_names`.
const AnalysisTraits& infer_analysis(std::span<const std::string> file_names);

}  // namespace thalweg::analyses
