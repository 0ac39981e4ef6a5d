#pragma once

#include "table/table.hpp"

namespace thalweg::water {

// Returns whether `column` gives a sample's location: a coordinate, or a category with a header
// such as "District".
bool is_location_column(const table::Column& column);

}  // namespace thalweg::water
