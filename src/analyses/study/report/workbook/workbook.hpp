#pragma once

#include <string>

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns the bytes of results.xlsx, with one sheet per table. It contains no timings.
std::string write_results_xlsx(const Result& result);

}  // namespace thalweg::study
