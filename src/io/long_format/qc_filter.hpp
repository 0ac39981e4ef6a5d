#pragma once

#include "io/long_format/layout.hpp"

namespace thalweg::io {

// Removes the results that are not measurements of water, and counts them in `sheet.notes`:
// sediment, tissue, blanks, spikes, and results that the data provider rejected.
void filter_qc_rows(TextTable& sheet, const LongLayout& layout);

}  // namespace thalweg::io
