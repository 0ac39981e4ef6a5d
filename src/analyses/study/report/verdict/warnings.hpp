#pragma once

#include "analyses/study/result.hpp"

namespace thalweg::study {

constexpr const char* regression_disclaimer =
    "The scores hold only for water like that sampled here. Confirm with a measurement any "
    "estimate on which safety or compliance depends.";

constexpr const char* classification_disclaimer =
    "A prediction ranks samples for testing. It never certifies one as safe: only a measurement "
    "can. The scores hold only for water like that sampled here.";

// Returns the warnings specific to `analysis`: those that it stores, and those derived from its
// results.
std::vector<Diagnostic> list_warnings(const Analysis& analysis);

}  // namespace thalweg::study
