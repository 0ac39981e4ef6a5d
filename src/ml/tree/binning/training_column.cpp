#include "ml/tree/binning/training_column.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/random.hpp"
#include "ml/tree/binning/rank_finder.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

// Above this row count XGBoost only approximates ranks, so a column may use 255 value bins instead
// of 256, which fits `missing_bin` in one byte too.
constexpr std::size_t max_rows_for_exact_ranks = 2048;

// A value above the last edge goes in the last bin. A missing value is binned as `fill_value`, or
// goes in `missing_bin` if that is NaN.
void assign_bins(BinnedColumn& column, std::span<const double> values, double fill_value) {
  if (column.bin_count() > 256) column.bin_indices.emplace<std::vector<Bin>>();
  const RankFinder finder(std::span(column.bin_edges).first(column.bin_count() - 1));
  Bin bin_for_missing = missing_bin;
  if (!std::isnan(fill_value))
    finder.find_ranks({&fill_value, 1}, [&](std::size_t, Bin bin) { bin_for_missing = bin; });
  const auto assign = [&](auto& bin_indices) {
    bin_indices.resize(values.size());
    finder.find_ranks(values, [=, bins = bin_indices.data()](std::size_t row, Bin bin) {
      const Bin missing_mask = -static_cast<Bin>(std::isnan(values[row]));
      bins[row] = (std::max<Bin>(bin, 1) & ~missing_mask) | (bin_for_missing & missing_mask);
    });
  };
  std::visit(assign, column.bin_indices);
}

bool contains_missing(std::span<const double> values) {
  return std::ranges::any_of(values, [](double value) { return std::isnan(value); });
}

BinnedColumn bin_categories(std::span<const double> values, std::size_t category_count) {
  BinnedColumn column{.bin_edges = std::vector<double>(category_count + 1), .is_category = true};
  std::iota(column.bin_edges.begin(), column.bin_edges.end(), -1.0);
  column.has_missing = contains_missing(values);
  assign_bins(column, values, missing_value);
  return column;
}

// Returns the non-missing values. Above `max_sample_size` rows, returns a sample, as the reference
// libraries do, plus the maximum.
std::vector<double> sample_for_binning(std::span<const double> values) {
  constexpr std::size_t max_sample_size = 200'000;
  if (values.size() <= max_sample_size) return stats::drop_missing(values);
  Random random(0);
  std::vector<double> sample{
      std::accumulate(values.begin(), values.end(), missing_value, [](double max_value, double x) {
        return x > max_value || std::isnan(max_value) ? x : max_value;
      })};
  for (std::size_t i = 0; i < max_sample_size; ++i) {
    const std::size_t begin = i * values.size() / max_sample_size,
                      end = (i + 1) * values.size() / max_sample_size;
    sample.push_back(values[begin + random.uniform_int(end - begin)]);
  }
  return stats::drop_missing(sample);
}

BinnedColumn bin_numeric_values(std::span<const double> values, BinningParams binning) {
  const bool is_exact = binning.rule == BinningParams::Rule::exact;
  std::vector<double> sorted = is_exact ? stats::drop_missing(values) : sample_for_binning(values);
  BinnedColumn column{.has_missing = !is_exact && contains_missing(values)};
  if (!sorted.empty())
    column.mean = std::accumulate(sorted.begin(), sorted.end(), 0.0) / sorted.size();
  if (is_exact) sorted.resize(values.size(), column.mean);
  if (binning.is_single_precision()) {
    for (double& value : sorted) value = static_cast<float>(value);
  }
  hwy::Sorter()(sorted.data(), sorted.size(), hwy::SortAscending());

  if (binning.max_bins == 256 && values.size() > max_rows_for_exact_ranks) binning.max_bins = 255;
  column.bin_edges = compute_bin_edges(sorted, column.has_missing, binning);
  column.bin_edges.insert(column.bin_edges.begin(), -std::numeric_limits<double>::infinity());
  if (is_exact) {
    column.values = {missing_value};
    std::ranges::unique_copy(sorted, std::back_inserter(column.values));
  }
  assign_bins(column, values, is_exact ? column.mean : missing_value);
  return column;
}

}  // namespace

const BinnedColumn& TrainingColumn::get_binned(BinningParams binning) const {
  if (category_count_ > 0) binning = {};
  const std::scoped_lock lock(mutex_);
  if (!binned_cache_.contains(binning)) {
    binned_cache_[binning] = category_count_ > 0 ? bin_categories(values_, category_count_)
                                                 : bin_numeric_values(values_, binning);
  }
  return binned_cache_[binning];
}

}  // namespace thalweg::ml
