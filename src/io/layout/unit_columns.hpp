#pragma once

#include "io/text_table.hpp"

namespace thalweg::io {

// Merges each unit column of a wide table into its value column: "TP unit" into "TP". Keeps a unit
// column whose value column cannot be identified.
void merge_unit_columns(TextTable& sheet);

}  // namespace thalweg::io
