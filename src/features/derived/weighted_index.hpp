// An index that is a weighted geometric mean of sub-indices: iqa and geometric5.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "features/derived/formula_builder.hpp"

namespace thalweg::features {

struct WeightedIndex {
  struct Subindex {
    std::string name;
    double weight;
    std::string expression;  // Empty if the table lacks the parameter.

    bool is_constant() const { return !expression.empty() && expression.back() != ')'; }
  };

  // Throws InputError if the table lacks a parameter, unless `should_reweight` is set.
  WeightedIndex(std::string_view name, FormulaBuilder& builder, bool should_reweight);

  std::vector<Subindex> subindices;
  std::string formula;
};

}  // namespace thalweg::features
