// A series is the rows of one station, or of one block of a file that is sorted by a category.
#pragma once

#include "dataset/dataset.hpp"

namespace thalweg::dataset {

// The order of a table's rows, as a substitute for a missing time column.
struct RowOrder {
  RowOrder() = default;
  // `rows` is `dataset.rows` in the order to test. `replicates` is the result of find_replicates.
  RowOrder(const Dataset& dataset, const Columns& targets, std::span<const RowIndex> replicates,
           std::vector<RowIndex> rows);

  // Returns the order given by a counter column, if the rows are serially dependent in that order,
  // and otherwise the file order.
  static RowOrder infer(const Dataset& dataset, const Columns& targets,
                        std::span<const RowIndex> replicates);

  table::RowGroups series;
  // For each table row, its relative position in its series, from 0 to 1. Replicates share a
  // position. NaN for a row that is not in `dataset.rows`.
  std::vector<double> positions;
  // True if a target and another column are both autocorrelated within the series, so that a random
  // split would leak through neighbouring rows.
  bool is_serially_dependent = false;
};

}  // namespace thalweg::dataset
