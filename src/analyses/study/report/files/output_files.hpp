#pragma once

#include <string>
#include <vector>

#include "analyses/study/result.hpp"
#include "platform/files.hpp"

namespace thalweg::study {

// Returns the output files that are generated from `result`. Their bytes are deterministic.
std::vector<platform::OutputFile> render_output_files(const Result& result);

}  // namespace thalweg::study
