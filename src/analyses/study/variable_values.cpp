#include "analyses/study/variable_values.hpp"
#include "analyses/study/result_queries.hpp"

namespace thalweg::study {

features::VariableValues get_variable_values(const Analysis& analysis, std::size_t variable_index) {
  const Variable& variable = get_variable(analysis, variable_index);
  const SampledMeasurements& readings = analysis.measurements;
  features::VariableValues variable_values{variable.name, variable.unit,
                                           readings.values.at(variable_index),
                                           std::vector<bool>(readings.sample_indices.size())};
  for (const std::uint32_t index : readings.censored_indices.at(variable_index))
    variable_values.is_censored[index] = true;
  return variable_values;
}

}  // namespace thalweg::study
