// Reads the figure data that `render_html` embeds in a report. Each function throws InputError if
// `report_html` has no valid figure data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace thalweg::document {

// Returns the distinct kinds of panel, in page order.
std::vector<std::string> list_figure_kinds(std::string_view report_html);

// Returns a self-contained page of the first figure that has a panel of `kind`, without its other
// panels. Throws InputError if there is none.
std::string render_figure_page(std::string_view report_html, const std::string& kind);

}  // namespace thalweg::document
