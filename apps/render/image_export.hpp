#pragma once

#include <string>

#include "js_runtime.hpp"

namespace thalweg::render {

// Returns an opaque PNG that records `dpi`. Throws InputError if the image has too many pixels.
std::string render_png(const SvgPage& page, int dpi);

// Returns a vector PDF with embedded fonts and no creation date.
std::string render_pdf(const SvgPage& page);

}  // namespace thalweg::render
