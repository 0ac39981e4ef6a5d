// Assigns roles to the fields that no dialect lists, by the words of their headers and by content.
#pragma once

#include "io/long_format/layout.hpp"

namespace thalweg::io {

// Binds the parameter, value and unit where they are unbound. Returns whether the table is long.
bool infer_result_roles(const TextTable& sheet, LongLayout& layout);

// Binds every unbound field that qualifies results, and those that hold detection limits.
void infer_qualifier_roles(const TextTable& sheet, LongLayout& layout);

}  // namespace thalweg::io
