#include "ml/tree/binning/binned_features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ml/tree/row_blocks.hpp"
#include "platform/memory.hpp"

namespace thalweg::ml {
namespace {

void sort_by_bin(const BinnedColumn& column, RowInBin* sorted) {
  const auto counting_sort = [&](const auto& bin_of_row) {
    std::vector<RowIndex> bin_offsets(column.bin_count());
    for (const Bin bin : bin_of_row) ++bin_offsets[bin];
    std::exclusive_scan(bin_offsets.begin(), bin_offsets.end(), bin_offsets.begin(), RowIndex{0});
    for (RowIndex row = 0; row < bin_of_row.size(); ++row) {
      sorted[bin_offsets[bin_of_row[row]]++] = {row, bin_of_row[row]};
    }
  };
  std::visit(counting_sort, column.bin_indices);
}

template <class BinType>
std::vector<BinType> transpose_bins(std::span<const BinnedColumn* const> columns,
                                    std::size_t row_count) {
  std::vector<BinType> row_major_bins;
  platform::reserve_with_huge_pages(row_major_bins, row_count * columns.size());
  row_major_bins.resize(row_count * columns.size());
  for_each_row_block(row_count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t feature = 0; feature < columns.size(); ++feature) {
      const auto copy_column = [=, destination = &row_major_bins[feature],
                                stride = columns.size()](const auto& bin_of_row) {
        const auto* bins = bin_of_row.data();
        for (std::size_t row = begin; row < end; ++row) destination[row * stride] = bins[row];
      };
      std::visit(copy_column, columns[feature]->bin_indices);
    }
  });
  return row_major_bins;
}

// Histograms cost O(bins) per split, and sorted rows cost O(rows) per level.
bool are_histograms_faster(std::span<const BinnedColumn* const> columns, double row_count,
                           const TreeLimits& limits) {
  constexpr double overhead_per_feature = 12, max_cached_bins = 2000;
  double bin_count = 0;
  for (const BinnedColumn* column : columns)
    bin_count += column->bin_count() + overhead_per_feature;
  const double break_even_bins_per_row = bin_count <= max_cached_bins * columns.size() ? 4 : 1;
  const double leaf_count =
      std::min({row_count / (1.3 * std::max(limits.min_rows_per_leaf, 1)) + 2,
                std::exp2(limits.max_depth.value_or(32)),
                static_cast<double>(limits.max_leaves.value_or(row_count + 2))});

  return bin_count * (leaf_count - 1) <=
         break_even_bins_per_row * row_count * columns.size() * std::log2(leaf_count);
}

}  // namespace

BinnedFeatures::BinnedFeatures(std::span<const TrainingColumn* const> features,
                               BinningParams binning, const TreeLimits& limits, Layout layout)
    : matrix{.row_count = features.front()->values().size()}, columns(features.size()) {
  const std::size_t cell_count = row_count() * features.size();
  for (const TrainingColumn* feature : features) matrix.columns.push_back(feature->values().data());
  parallel_for_if_large(features.size(), 20 * cell_count,
                        [&](std::size_t i) { columns[i] = &features[i]->get_binned(binning); });

  const bool prefers_histograms = layout == Layout::automatic
                                      ? are_histograms_faster(columns, row_count(), limits)
                                      : layout == Layout::histograms;
  const Bin max_bin_count = std::ranges::max(columns, {}, &BinnedColumn::bin_count)->bin_count();
  if (prefers_histograms && max_bin_count <= 1 << 8) {
    bins_by_row = transpose_bins<std::uint8_t>(columns, row_count());
  } else if (prefers_histograms && max_bin_count <= 1 << 16) {
    bins_by_row = transpose_bins<std::uint16_t>(columns, row_count());
  } else {
    platform::reserve_with_huge_pages(sorted_rows, cell_count);
    sorted_rows.resize(cell_count);
    parallel_for_if_large(features.size(), cell_count, [&](std::size_t i) {
      sort_by_bin(*columns[i], &sorted_rows[i * row_count()]);
    });
  }
}

}  // namespace thalweg::ml
