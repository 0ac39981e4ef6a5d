#pragma once

#include <string>

#include "document/document.hpp"

namespace thalweg::document {

// Returns a self-contained HTML page. The figure data is in the script element "figure-data", as
// the type `Report` of web/src/catalogue.ts.
std::string render_html(const Document& document);

}  // namespace thalweg::document
