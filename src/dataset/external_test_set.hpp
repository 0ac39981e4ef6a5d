#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/options.hpp"
#include "table/table.hpp"

namespace thalweg::dataset {

// Additional test rows, which no model is fitted to.
struct ExternalTestSet {
  std::string name;
  std::vector<RowIndex> rows;
  // By header: the error message for a column that this set's file lacks, or has in a unit that
  // cannot be converted.
  std::map<std::string, std::string> column_errors;
};

// Appends the rows of the file at `path` to `table`, with columns matched and units converted, and
// returns them as a test set.
ExternalTestSet append_external_test_set(table::Table& table, const std::string& path,
                                         const io::ReadOptions& options);

}  // namespace thalweg::dataset
