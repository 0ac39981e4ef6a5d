#include "water/gross_errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <ranges>

#include "base/parallel.hpp"
#include "base/rounding.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "table/groups.hpp"

namespace thalweg::water {
namespace {

constexpr std::size_t median_block_size = 11, min_value_count = 20, max_scale_value_count = 20'000;

// Returns the value of rank size / 2 among at most `capacity` values. Counting ranks has no
// branches and a fixed width, so it vectorizes and is several times faster than std::nth_element.
template <std::size_t capacity>
float compute_block_median(std::span<const float> values, std::span<const RowIndex> indices) {
  std::array<float, capacity> block;
  block.fill(HUGE_VALF);
  for (std::size_t i = 0; i < indices.size(); ++i) block[i] = values[indices[i]];
  std::array<std::uint32_t, capacity> ranks{};
  for (const RowIndex index : indices) {
    const float value = values[index];
    for (std::size_t i = 0; i < capacity; ++i) ranks[i] += value < block[i];
  }
  // The result is the largest value whose rank does not exceed the median's.
  std::array<float, capacity> candidates;
  const std::uint32_t median_rank = indices.size() / 2;
  for (std::size_t i = 0; i < capacity; ++i)
    candidates[i] = ranks[i] <= median_rank ? block[i] : -HUGE_VALF;
  return std::ranges::max(candidates);
}

// The log of each value's ratio to the median of its block of consecutive samples.
struct LogResiduals {
  // One per row of the concatenated series. NaN where there is no positive detected value.
  std::vector<float> values;
  double scale = missing_value;  // A robust standard deviation. NaN if there are too few values.
  bool is_always_positive = true;

  LogResiduals() = default;
  LogResiduals(const table::Column& column, std::span<const std::vector<RowIndex>> all_series) {
    // Logs are taken in row order, because the series of interleaved stations read the column at
    // random.
    std::vector<float> logs(column.values.size());
    std::ranges::transform(column.values, logs.begin(), [](double value) {
      return value > 0 ? std::log(value) : value <= 0 ? -HUGE_VAL : missing_value;
    });
    std::vector<float> absolute_residuals;
    std::vector<RowIndex> indices;
    values.reserve(logs.size());
    absolute_residuals.reserve(logs.size());
    for (const std::vector<RowIndex>& series : all_series) {
      const std::size_t begin = values.size();
      values.resize(begin + series.size());
      for (std::size_t i = 0; i < series.size(); ++i) values[begin + i] = logs[series[i]];
      indices.clear();
      for (RowIndex index = begin; index < values.size(); ++index) {
        if (std::isfinite(values[index])) {
          indices.push_back(index);
        } else if (!std::isnan(values[index])) {
          is_always_positive = false;
          values[index] = missing_value;
        }
      }
      const std::size_t block_count = std::max<std::size_t>(indices.size() / median_block_size, 1);
      for (std::size_t i = 0; i < block_count && !indices.empty(); ++i) {
        const std::span block(indices.begin() + i * indices.size() / block_count,
                              indices.begin() + (i + 1) * indices.size() / block_count);
        const float median = block.size() <= median_block_size + 1
                                 ? compute_block_median<median_block_size + 1>(values, block)
                                 : compute_block_median<2 * median_block_size>(values, block);
        for (const RowIndex index : block)
          absolute_residuals.push_back(std::abs(values[index] -= median));
      }
    }
    if (absolute_residuals.size() < min_value_count) return;
    absolute_residuals =
        gather(absolute_residuals, subsample(absolute_residuals.size(), max_scale_value_count));
    const auto middle = absolute_residuals.begin() + std::ssize(absolute_residuals) / 2;
    std::ranges::nth_element(absolute_residuals, middle);
    scale = std::max(1.48 * *middle, 0.01);
  }
};

// Returns false if no two consecutive values of the sorted `residuals` are `min_gap` apart, which
// spares most columns a sort. Such a gap contains an empty bin of half its width.
bool may_have_gap(std::span<const float> residuals, double min_gap) {
  constexpr double bin_count = 64;
  const double bins_per_unit = 2 / min_gap;
  std::uint64_t occupied_bins = 0;
  for (const float residual : residuals) {
    if (std::isnan(residual)) continue;
    const double bin = bin_count / 2 + residual * bins_per_unit;
    if (bin < 0 || bin >= bin_count) return true;
    occupied_bins |= std::uint64_t{1} << static_cast<int>(bin);
  }
  return std::popcount(occupied_bins) <
         bin_count - std::countl_zero(occupied_bins) - std::countr_zero(occupied_bins);
}

// Returns the smallest value of `sign * residuals` that lies beyond a gap in the upper tail, or
// infinity. The minimum gap scales with the tail's mean excess, so that the extremes of a
// heavy-tailed column are not flagged.
double find_tail_gap(std::span<const float> residuals, double sign) {
  const double min_absolute_gap = std::log(3);
  if (!may_have_gap(residuals, min_absolute_gap)) return HUGE_VAL;
  std::vector<double> tail;
  tail.reserve(residuals.size());
  for (const double value : residuals) {
    if (!std::isnan(value)) tail.push_back(sign * value);
  }
  const std::size_t max_error_count = std::max<std::size_t>(3 * tail.size() / 100, 5),
                    tail_size = max_error_count + std::max<std::size_t>(tail.size() / 10, 6);
  std::ranges::nth_element(tail, tail.begin() + tail_size, std::greater());
  std::sort(tail.begin(), tail.begin() + tail_size, std::greater());
  const double mean_excess = std::reduce(tail.begin() + max_error_count, tail.begin() + tail_size) /
                                 (tail_size - max_error_count) -
                             tail[tail_size];
  const double min_gap = std::max(min_absolute_gap, 4.5 * mean_excess);
  for (std::size_t count = max_error_count; count > 0; --count) {
    if (tail[count - 1] - tail[count] >= min_gap) return tail[count - 1];
  }
  return HUGE_VAL;
}

// Each `index` is a position in the concatenated series.
class GrossErrorDetector {
 public:
  GrossErrorDetector(std::span<const table::Column* const> columns,
                     std::span<const std::vector<RowIndex>> series)
      : rows(std::from_range, series | std::views::join),
        columns_(columns),
        residuals_(columns.size()) {
    parallel_for_isolated(columns.size(),
                          [&](std::size_t i) { residuals_[i] = {*columns[i], series}; });
  }

  double get_residual(std::size_t column, std::size_t index) const {
    return residuals_[column].values[index];
  }

  std::vector<std::size_t> find_errors(std::size_t column) const {
    constexpr double min_unexplained_fraction = 0.7;
    const LogResiduals& column_residuals = residuals_[column];
    std::vector<std::size_t> errors;
    if (std::isnan(column_residuals.scale)) return errors;
    // A tenfold error is detectable in a low-variance column. Low values are not flagged in a
    // column that reaches 0.
    const double min_high = std::clamp(15 * column_residuals.scale, std::log(7), std::log(20)),
                 min_low = column_residuals.is_always_positive ? std::log(50) : HUGE_VAL;
    std::vector<float> unexplained;
    for (const auto& [sign, threshold] : {std::pair(1.0, min_high), std::pair(-1.0, min_low)}) {
      const auto exceeds_threshold = [&](double residual) { return sign * residual >= threshold; };
      if (std::ranges::none_of(column_residuals.values, exceeds_threshold)) continue;
      if (unexplained.empty()) unexplained = subtract_regression(column);
      const double tail_gap = find_tail_gap(unexplained, sign);
      if (std::isinf(tail_gap)) continue;
      for (std::size_t index = 0; index < unexplained.size(); ++index) {
        if (exceeds_threshold(column_residuals.values[index]) &&
            sign * unexplained[index] >= tail_gap &&
            unexplained[index] / column_residuals.values[index] >= min_unexplained_fraction &&
            !is_part_of_event(unexplained, index) && !has_other_extreme(column, index))
          errors.push_back(index);
      }
    }
    return errors;
  }

  std::vector<RowIndex> rows;

 private:
  // Returns the residual in robust standard deviations, clipped to ±`limit`; 0 if it is missing.
  double get_z_score(std::size_t column, std::size_t index, double limit) const {
    const double z_score = get_residual(column, index) / residuals_[column].scale;
    return std::isnan(z_score) ? 0 : std::clamp(z_score, -limit, limit);
  }

  // Returns the residuals of `column` minus their regression on the other columns' residuals. The
  // fit is forward stagewise on clipped z-scores, so that it is robust to gross errors.
  std::vector<float> subtract_regression(std::size_t column) const {
    constexpr std::size_t max_fitted_count = 1000, step_count = 8;
    constexpr double fitted_limit = 4, predicted_limit = 8, min_t_statistic = 3;
    const auto sample = filter_to_vector(
        subsample(rows.size(), max_fitted_count),
        [&](std::size_t index) { return !std::isnan(get_residual(column, index)); });
    const auto z_scores =
        map_to_vector(make_indices(columns_.size()), [&](std::size_t other_column) {
          return map_to_vector(sample, [&](std::size_t index) {
            return get_z_score(other_column, index, fitted_limit);
          });
        });
    const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    std::vector<double> remainder = z_scores[column];
    std::vector<float> unexplained = residuals_[column].values;
    for (std::size_t step = 0; step < step_count; ++step) {
      const auto gains =
          map_to_vector(make_indices(columns_.size()), [&](std::size_t other_column) {
            const std::vector<double>& x = z_scores[other_column];
            return other_column == column
                       ? 0
                       : std::fmax(std::pow(dot(x, remainder), 2) / dot(x, x), 0);
          });
      const std::size_t best = std::ranges::max_element(gains) - gains.begin();
      if (gains[best] * sample.size() <= std::pow(min_t_statistic, 2) * dot(remainder, remainder))
        break;
      const double slope = dot(z_scores[best], remainder) / dot(z_scores[best], z_scores[best]);
      for (std::size_t i = 0; i < sample.size(); ++i) remainder[i] -= slope * z_scores[best][i];
      for (std::size_t index = 0; index < rows.size(); ++index)
        unexplained[index] -=
            slope * residuals_[column].scale * get_z_score(best, index, predicted_limit);
    }
    return unexplained;
  }

  static bool is_part_of_event(std::span<const float> residuals, std::size_t index) {
    const auto is_similar = [&](std::size_t adjacent) {
      return adjacent < residuals.size() && residuals[adjacent] / residuals[index] > 0.4;
    };
    return is_similar(index - 1) || is_similar(index + 1);
  }

  // Returns whether another column is far above its local median at `index`, or is at a record high
  // at `index` or `index - 1`, as rainfall is before a flood.
  bool has_other_extreme(std::size_t column, std::size_t index) const {
    return std::ranges::any_of(make_indices(columns_.size()), [&](std::size_t other_column) {
      return other_column != column && ((get_z_score(other_column, index, 4) == 4 &&
                                         get_residual(other_column, index) >= std::log(3)) ||
                                        is_record_high(other_column, index) ||
                                        (index > 0 && is_record_high(other_column, index - 1)));
    });
  }

  // Returns whether the value is in the column's top 0.5% and at least twice its 95th percentile.
  bool is_record_high(std::size_t column, std::size_t index) const {
    const std::vector<double>& values = columns_[column]->values;
    const double value = values[rows[index]];
    if (!(get_residual(column, index) >= std::log(3))) return false;
    const auto count_above = [&](double bound) -> std::size_t {
      return std::ranges::count_if(rows, [&](RowIndex row) { return values[row] > bound; });
    };
    return count_above(value) <= rows.size() / 200 && count_above(value / 2) <= rows.size() / 20;
  }

  std::span<const table::Column* const> columns_;
  std::vector<LogResiduals> residuals_;
};

// Stations with too few samples for a median of their own are examined as one series.
std::vector<std::vector<RowIndex>> pool_short_series(
    std::span<const std::vector<RowIndex>> all_series) {
  constexpr std::size_t min_series_length = 5;
  std::vector<std::vector<RowIndex>> pooled(1);
  for (const std::vector<RowIndex>& series : all_series)
    (series.size() < min_series_length ? pooled.front() : pooled.emplace_back())
        .append_range(series);
  return pooled;
}

}  // namespace

std::vector<GrossError> find_gross_errors(std::span<const table::Column* const> columns,
                                          std::span<const std::vector<RowIndex>> series) {
  const auto measurements = filter_to_vector(
      std::vector(columns.begin(), columns.end()), [](const table::Column* column) {
        return column->type == table::ColumnType::number &&
               column->role == table::ColumnRole::measurement;
      });
  const std::vector<std::vector<RowIndex>> pooled = pool_short_series(series);
  const GrossErrorDetector detector(measurements, pooled);
  std::vector<std::vector<GrossError>> by_column(measurements.size());
  parallel_for_isolated(measurements.size(), [&](std::size_t i) {
    by_column[i] = map_to_vector(detector.find_errors(i), [&](std::size_t index) {
      const double value = measurements[i]->values[detector.rows[index]];
      return GrossError{detector.rows[index], measurements[i],
                        value / std::exp(detector.get_residual(i, index))};
    });
  });
  std::vector<GrossError> errors(std::from_range, by_column | std::views::join);
  std::ranges::stable_sort(errors, {}, &GrossError::row);
  return errors;
}

std::vector<GrossError> find_gross_errors(const table::Table& table) {
  std::vector<RowIndex> rows = make_indices(table.row_count());
  if (const table::Column* time = table.find_time_column()) {
    std::ranges::stable_sort(rows, {},
                             [&](RowIndex row) { return std::fmin(time->values[row], HUGE_VAL); });
  }
  const auto columns =
      map_to_vector(table.columns, [](const table::Column& column) { return &column; });
  const auto stations = filter_to_vector(columns, [](const table::Column* column) {
    return column->role == table::ColumnRole::station;
  });
  return find_gross_errors(columns,
                           table::RowGroups(table.row_count(), stations).partition_rows(rows));
}

std::string describe_gross_error(const table::Table& table, const GrossError& error) {
  const double value = error.column->values[error.row], ratio = value / error.typical_value;
  // Reports are shared, so the file's directory is omitted.
  std::string location = table.format_location(error.row, *error.column);
  location.erase(0, location.rfind('/', location.find(", row ")) + 1);
  return fmt::format("{}: {} is {:.0f} times {} than the samples around it (about {:g})", location,
                     value, std::max(ratio, 1 / ratio), ratio > 1 ? "higher" : "lower",
                     round_significant(error.typical_value, 3));
}

}  // namespace thalweg::water
