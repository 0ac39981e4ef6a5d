// A formula is an arithmetic expression over the variables x0, x1, ..., each of which is a column.
// It can call only the functions in `list_formula_functions`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "features/preprocess/feature_encoder.hpp"

namespace thalweg::features {

std::vector<std::string> list_formula_functions();

// Returns one value per row, NaN where the result is not finite. Throws std::invalid_argument, with
// the reason as a clause, if `formula` is not a valid expression over `variables`.
std::vector<double> evaluate_formula(const std::string& formula,
                                     std::span<const std::vector<double>> variables);

// A stack machine instruction: pushes `variable` or `number`, or applies `function` to the top
// `argument_count` values.
struct FormulaStep {
  std::string function;  // A function name, an operator, "negate", or "?" for a conditional.
  std::size_t argument_count = 0;
  std::optional<std::size_t> variable;
  double number = 0;
};

// Returns a valid `formula` in postfix order, for translation to other evaluators.
std::vector<FormulaStep> convert_to_postfix(const std::string& formula, std::size_t variable_count);

// Sets the type and values of the derived `column` from its sources, as encoded by `encoder`.
void compute_derived_column(table::Column& column, const FeatureEncoder& encoder);

}  // namespace thalweg::features
