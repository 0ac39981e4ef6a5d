// Predicates on a field's header and unparsed cells.
#pragma once

#include <set>
#include <string_view>

#include "io/text_table.hpp"

namespace thalweg::io {

table::ColumnRole get_header_role(const Field& field);

// Returns whether `word`, a token from `tokenize`, means "unit".
bool is_unit_word(std::string_view word);

// Returns whether most non-empty cells of `field` are units.
bool contains_units(const Field& field);

// Returns whether `field` is numeric and its header is not an identifier, time, coordinate or
// depth.
bool contains_measurements(const Field& field);

// Returns the distinct cells, with "" for any empty one. The set is empty if there are more than
// `max_count`.
std::set<std::string_view> find_distinct_cells(const Field& field, std::size_t row_count,
                                               std::size_t max_count);

}  // namespace thalweg::io
