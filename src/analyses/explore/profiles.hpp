// Univariate summaries of each column.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "features/preprocess/feature_encoder.hpp"
#include "stats/summary_statistics.hpp"

namespace thalweg::explore {

// Returns the statistics of `column` over `rows`. A non-detect with no stated limit is censored at
// the column's minimum value or limit. One whose limit exceeds nearly all detected values is
// uninformative and counts as missing.
stats::SummaryStatistics summarize_column(const table::Column& column,
                                          const features::FeatureEncoder& encoder,
                                          std::span<const RowIndex> rows);

struct NumericProfile {
  std::string name, unit;
  stats::SummaryStatistics statistics;
  std::size_t uninformative_limit_count = 0, unstated_limit_count = 0;
  // The times of the first and last results, and the bounds of the longest interval between two
  // consecutive results.
  double first_time = missing_value, last_time = missing_value, longest_gap_begin = missing_value,
         longest_gap_end = missing_value;

  // `times` is empty, or has one time per row, ascending with missing times last.
  static NumericProfile from_column(const table::Column& column,
                                    const features::FeatureEncoder& encoder,
                                    std::span<const RowIndex> rows, std::span<const double> times);
};

struct CategoryProfile {
  struct Level {
    std::string name;
    std::size_t count;
  };

  std::string name;
  std::size_t missing_count = 0;
  std::vector<Level> levels;  // Sorted by descending count.

  static CategoryProfile from_column(const table::Column& column, std::span<const RowIndex> rows);
};

}  // namespace thalweg::explore
