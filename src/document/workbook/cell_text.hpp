#pragma once

#include <string>
#include <string_view>

namespace thalweg::document {

// Returns `text` as valid UTF-8, truncated to Excel's limit of 32,767 characters. Sequences that
// Excel would parse as escapes, such as _x0041_, are escaped.
std::string sanitize_cell_text(std::string_view text);

// Returns the approximate width of `text` in digit widths. A Korean or Chinese character counts as
// two.
double estimate_text_width(std::string_view text);

}  // namespace thalweg::document
