#pragma once

#include <string>
#include <string_view>

#include "features/derived/formula_builder.hpp"

namespace thalweg::features {

// Translates the user's `expression` over column names into a formula that is NaN wherever one of
// those columns is missing. A column name is the longest text that matches a column, or any text in
// square brackets.
std::string translate_formula(std::string_view expression, FormulaBuilder& builder);

}  // namespace thalweg::features
