#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "analyses/study/plan/analysis_rows.hpp"
#include "water/gross_errors.hpp"

namespace thalweg::study {

struct GrossErrors {
  std::vector<water::GrossError> cells;  // Sorted by row.
  std::vector<RowIndex> unfitted_rows;   // The rows that are excluded from every fit, ascending.

  bool is_unfitted(RowIndex row) const { return std::ranges::binary_search(unfitted_rows, row); }
};

// Returns the gross errors in the target and the inputs. Errors in training rows are detected from
// the training rows alone, and those rows are removed from `rows` if they could bias a learner.
// Holdout rows are still scored. Does nothing with --gross-errors keep.
GrossErrors remove_gross_errors(const AnalysisSpec& spec, AnalysisRows& rows);

// Returns a warning that lists the cells of `errors`, or none if there are no cells.
std::vector<Diagnostic> describe_gross_errors(const GrossErrors& errors, const table::Table& table,
                                              std::span<const RowIndex> holdout_rows);

}  // namespace thalweg::study
