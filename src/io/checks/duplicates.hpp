// Removes duplicate samples, which would appear in both the training and test sets and inflate
// scores.
#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "io/options.hpp"
#include "table/table.hpp"

namespace thalweg::io {

// Removes each table whose samples are all in another, with a note. Throws InputError for two that
// share most of their samples but differ in the rest. Does nothing unless --duplicates is "auto".
void remove_copied_tables(std::vector<table::Table>& tables, const ReadOptions& options,
                          std::vector<Diagnostic>& notes);

// Applies --duplicates to the rows. With "auto", drops duplicate rows if most samples occur twice.
void resolve_duplicate_rows(table::Table& table, const ReadOptions& options);

}  // namespace thalweg::io
