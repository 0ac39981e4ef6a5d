#pragma once

#include <string>

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns the text of result.json. Its fields are a stored format, listed in docs/result-file.md.
std::string write_result_json(const Result& result);

}  // namespace thalweg::study
