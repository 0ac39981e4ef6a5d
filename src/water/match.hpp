#pragma once

#include <optional>
#include <string_view>

#include "table/table.hpp"

namespace thalweg::water {

// Returns the column of `table` that matches a model feature stored with `header`, `name` and
// `unit`, converted to `unit`; or nullopt. Columns are matched by case-insensitive name, or else by
// catalogue entry. The result keeps the table's header, and its `notes` describe any conversion or
// assumption. Throws InputError if the unit cannot be converted or the match is ambiguous.
std::optional<table::Column> match_column(const table::Table& table, std::string_view header,
                                          std::string_view name, std::string_view unit);

// Returns a threshold in the unit of `column`. `text` is a number in that unit, or a number with an
// explicit unit: "10ug/L".
double parse_threshold(std::string_view text, const table::Column& column);

// Appends to each unitless threshold the unit of the next: in "5,10ug/L" both are in ug/L.
void propagate_last_unit(std::span<std::string> thresholds);

}  // namespace thalweg::water
