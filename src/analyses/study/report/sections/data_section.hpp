#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the section on the samples, their preprocessing, their statistics and the input sets.
document::Blocks make_data_section(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
