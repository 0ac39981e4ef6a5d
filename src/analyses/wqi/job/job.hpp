#pragma once

#include "analyses/framework/analysis_traits.hpp"

namespace thalweg::wqi {

const analyses::AnalysisTraits& get_traits();

}  // namespace thalweg::wqi
