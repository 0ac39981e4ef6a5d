#pragma once

#include <span>
#include <string>

#include "pipeline/model.hpp"
#include "table/table.hpp"

namespace thalweg::inference {

// Returns `table` with the joined, lag and window columns of `models` rebuilt from its raw columns.
// `joined_tables` correspond to the study's --join files, in order; `table` substitutes for any
// that is omitted. For a forecast, each row represents the sample one horizon later, whose time is
// in a new first column.
table::Table add_temporal_columns(std::span<const pipeline::Model> models, table::Table table,
                                  std::span<const table::Table> joined_tables);

// Returns the header of the flag column that is 1 where the input's value is older than its
// tolerance.
std::string make_stale_flag_header(const std::string& input_header);

}  // namespace thalweg::inference
