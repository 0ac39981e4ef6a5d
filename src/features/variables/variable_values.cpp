#include "features/variables/variable_values.hpp"

#include <cmath>

namespace thalweg::features {

VariableValues VariableValues::from_column(const table::Column& column,
                                           const FeatureEncoder& encoder,
                                           std::span<const RowIndex> rows) {
  VariableValues variable{column.name, column.unit, encoder.encode(column, rows)};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    variable.is_censored.push_back(std::isnan(column.values[rows[i]]) &&
                                   !std::isnan(variable.values[i]));
  }
  return variable;
}

}  // namespace thalweg::features
