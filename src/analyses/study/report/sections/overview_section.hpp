#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the first section of a study with several analyses: an overall summary, and one table row
// per run.
document::Blocks make_overview_section(const Result& result);

}  // namespace thalweg::study
