#pragma once

#include "io/long_format/layout.hpp"

namespace thalweg::io {

// Finds the unbound fields that repeat the results as text, such as "<0.5" beside the value 0.5.
// Moves their censored results into the value column, and empties them.
void merge_text_results(TextTable& sheet, const LongLayout& layout);

}  // namespace thalweg::io
