#pragma once

#include "io/long_format/layout.hpp"

namespace thalweg::io {

// Moves each depth's unit from its own column into the header. Mixed units are converted to metres;
// throws InputError if one of them is not a length.
void apply_depth_units(TextTable& sheet, const LongLayout& layout, const ReadOptions& options);

}  // namespace thalweg::io
