#pragma once

#include <cstddef>

#include "analyses/study/result.hpp"
#include "features/variables/variable_values.hpp"

namespace thalweg::study {

// Returns one variable's readings. `variable_index` is 0 for the target and 1 + i for input i.
features::VariableValues get_variable_values(const Analysis& analysis, std::size_t variable_index);

}  // namespace thalweg::study
