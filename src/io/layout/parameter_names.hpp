// Predicates for cells that look like column names, used in layout detection.
#pragma once

#include <string_view>

namespace thalweg::io {

// Returns whether all of `cell` names a parameter in the catalogue.
bool is_parameter_name(std::string_view cell);

// Returns whether `cell` has a unit, names a parameter or has a word that does: "Tank 1 TSS".
bool mentions_parameter(std::string_view cell);

// Depth is in the catalogue, but it locates a sample and is not a result.
bool is_depth_header(std::string_view header);

}  // namespace thalweg::io
