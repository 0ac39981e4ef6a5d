// The entry point for reading tables: bytes -> CellGrid -> TextTable -> Table.
#pragma once

#include <span>
#include <string>

#include "io/columns/missing_codes.hpp"
#include "io/options.hpp"
#include "table/table.hpp"

namespace thalweg::io {

// Returns the rows of all sources in `paths`, stacked by column name. See source.hpp for the paths.
table::Table read_table(std::span<const std::string> paths, const ReadOptions& options = {},
                        CodeEvidence code_evidence = CodeEvidence::column);

}  // namespace thalweg::io
