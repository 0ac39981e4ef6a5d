#pragma once

#include "analyses/study/result.hpp"
#include "document/json.hpp"

namespace thalweg::study {

// Returns the trial's `evaluation` field of result.json. To limit the file's size, only the best
// trial has curves and error groups, and only for the primary partition.
document::Json serialize_evaluation(const Analysis& analysis, const Trial& trial);

}  // namespace thalweg::study
