#pragma once

#include <functional>
#include <span>

#include "analyses/wqi/index_table.hpp"
#include "table/table.hpp"

namespace thalweg::wqi {

// Returns the record for the given rows, with its sample count, value, components, limiting
// parameter, missing parameters and flags. Thread-safe.
using WqiFunction = std::function<WqiRecord(std::span<const RowIndex>)>;

// Each factory also sets `index.component_names` and appends to `index.notes`.
WqiFunction make_ccme_function(const table::Table& table, const WqiOptions& options,
                               IndexTable& index);
WqiFunction make_weighted_function(const table::Table& table, const WqiOptions& options,
                                   IndexTable& index);

}  // namespace thalweg::wqi
