#pragma once

#include <cstddef>
#include <vector>

#include "io/cell_grid.hpp"
#include "io/parse/cell_type.hpp"

namespace thalweg::io {

// Scores the top rows of a grid as header candidates, from the cell types in each column below
// them.
class HeaderDetector {
 public:
  HeaderDetector(const CellGrid& grid, std::size_t start_row);

  // Returns the most likely header row: the one with words above the most columns, especially value
  // columns.
  std::size_t find_best_header_row() const;

  bool is_value_column(std::size_t column) const {
    return value_counts_[column] > 0 && value_counts_[column] >= word_counts_[column];
  }
  // These count the cells of `row` that are values, and those that are words in a value column.
  std::size_t count_values(std::size_t row) const;
  std::size_t count_labels(std::size_t row) const;

 private:
  int score_row(std::size_t row) const;

  const CellGrid& grid_;
  std::vector<std::size_t> candidate_rows_;
  std::vector<std::size_t> value_counts_, word_counts_, date_counts_;  // By column.
  std::size_t max_width_ = 0;  // Of the rows below the preamble.
};

}  // namespace thalweg::io
