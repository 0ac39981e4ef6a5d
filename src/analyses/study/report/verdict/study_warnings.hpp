#pragma once

#include <string>
#include <vector>

#include "analyses/study/result.hpp"
#include "base/diagnostic.hpp"

namespace thalweg::study {

// Returns one diagnostic per warning code in the study. It quotes the first analysis with that code
// (by name, if there are several analyses), and counts the others.
std::vector<Diagnostic> summarize_warnings(const Result& result);

}  // namespace thalweg::study
