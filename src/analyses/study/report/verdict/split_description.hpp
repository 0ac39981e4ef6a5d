#pragma once

#include <string>
#include <string_view>

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns "time" for the split "time:0.7".
std::string_view get_split_kind(const Analysis& analysis);
// Returns true if the test samples were drawn individually at random.
bool is_random_split(const Analysis& analysis);

// Returns a paragraph on what the test score measures, and why another split would score
// differently. Empty without a test partition.
std::string describe_split(const Analysis& analysis);

// Returns a short explanation of why a random and a temporal split of one target score differently.
std::string describe_split_difference(const Analysis& random_analysis,
                                      const Analysis& temporal_analysis);

}  // namespace thalweg::study
