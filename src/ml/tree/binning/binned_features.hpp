#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "base/matrix.hpp"
#include "base/measurement.hpp"
#include "base/row_index.hpp"
#include "ml/tree/binning/training_column.hpp"
#include "ml/tree/tree_params.hpp"

namespace thalweg::ml {

struct RowInBin {
  RowIndex row;
  Bin bin;
};

// The binned features of one fit, in the layout that is faster for its trees. Summing a node from
// sorted rows costs one iteration per row; a histogram costs less per row, plus one iteration per
// bin.
struct BinnedFeatures {
  enum class Layout { automatic, sorted_rows, histograms };

  BinnedFeatures(std::span<const TrainingColumn* const> features, BinningParams binning,
                 const TreeLimits& limits, Layout layout = Layout::automatic);

  std::size_t row_count() const { return matrix.row_count; }
  std::size_t feature_count() const { return columns.size(); }
  bool uses_histograms() const { return sorted_rows.empty(); }

  Matrix matrix;
  std::vector<const BinnedColumn*> columns;
  // Exactly one is filled: each feature's rows sorted by bin, or the row-major bin indices.
  std::vector<RowInBin> sorted_rows;
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>> bins_by_row;
};

}  // namespace thalweg::ml
