// Decides which numbers in a column are missing-value codes.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "base/diagnostic.hpp"
#include "table/column.hpp"

namespace thalweg::io {

// With `cell`, a value is judged by itself and its column's parameter, so that no row affects
// another. With `column`, it is compared with the column's other values too.
enum class CodeEvidence { cell, column };

// Sets the column's missing-value codes to missing, and lists them in `notes`.
void mask_missing_codes(table::Column& column, CodeEvidence evidence,
                        std::vector<Diagnostic>& notes);

// Whether `value` is a code in `column`, whose header alone is used, for a model that was trained
// on values from `min_trained` to `max_trained`.
bool is_missing_code(double value, const table::Column& column, double min_trained = -HUGE_VAL,
                     double max_trained = HUGE_VAL);

// Sets to missing each value for which `is_missing_code` holds, and lists them in `notes`.
void mask_missing_codes(table::Column& column, double min_trained, double max_trained,
                        std::vector<Diagnostic>& notes);

}  // namespace thalweg::io
