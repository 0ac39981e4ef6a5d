#pragma once

#include <string>

namespace thalweg::render {

// Returns the width of `text` in pixels, as librsvg renders it. `families` is a comma-separated
// list.
double measure_text_width(const char* text, const char* families, double font_pixels, bool is_bold);

// Returns the lexicographically first measured text with a character that no installed font covers,
// or an empty string.
std::string get_missing_glyph_text();

}  // namespace thalweg::render
