#pragma once

#include "analyses/framework/analysis_traits.hpp"

namespace thalweg::explore {

const analyses::AnalysisTraits& get_traits();

}  // namespace thalweg::explore
