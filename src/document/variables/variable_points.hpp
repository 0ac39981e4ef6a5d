#pragma once

#include <cstdint>
#include <span>

#include "document/json.hpp"
#include "features/variables/variable_values.hpp"

namespace thalweg::document {

// Returns the type `VariableSamples` of web/src/variables.ts: the values of `variable` at
// `samples`, and an axis range that covers all its values.
Json serialize_variable_points(const features::VariableValues& variable,
                               std::span<const std::uint32_t> samples);

}  // namespace thalweg::document
