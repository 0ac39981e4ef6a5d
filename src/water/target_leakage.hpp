#pragma once

#include <optional>
#include <string>

#include "table/column.hpp"

namespace thalweg::water {

// Returns the reason why `feature` leaks `target`, as a clause ("it is the target in another
// unit"), or nullopt. Only names and units are examined, never values.
std::optional<std::string> detect_target_leakage(const table::Column& feature,
                                                 const table::Column& target);

}  // namespace thalweg::water
