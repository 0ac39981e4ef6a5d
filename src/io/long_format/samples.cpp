#include "io/long_format/samples.hpp"

#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>

namespace thalweg::io {

RowGrouping RowGrouping::refine(std::span<const double> keys) const {
  using Key = std::pair<RowIndex, std::uint64_t>;
  const auto hash = [](const Key& key) {
    return std::rotl(key.second, 24) * 0x9e3779b97f4a7c15 + key.first;
  };
  std::unordered_map<Key, RowIndex, decltype(hash)> ids(count);
  RowGrouping refined(group_by_row.size());
  for (RowIndex row = 0; row < group_by_row.size(); ++row) {
    const Key key{group_by_row[row],
                  std::bit_cast<std::uint64_t>(std::isnan(keys[row]) ? missing_value : keys[row])};
    refined.group_by_row[row] = ids.try_emplace(key, ids.size()).first->second;
  }
  refined.count = ids.size();
  return refined;
}

RowGrouping RowGrouping::refine(const table::Column& column) const {
  RowGrouping refined = refine(column.values);
  if (column.unreadable.empty()) return refined;
  std::vector<double> text_ids(group_by_row.size());
  std::unordered_map<std::string_view, double> ids;
  for (const auto& [row, text] : column.unreadable)
    text_ids[row] = ids.try_emplace(text, row + 1).first->second;
  return refined.refine(text_ids);
}

std::vector<RowIndex> RowGrouping::get_first_rows() const {
  std::vector<RowIndex> first_row_indices;
  for (RowIndex row = 0; row < group_by_row.size(); ++row) {
    if (group_by_row[row] == first_row_indices.size()) first_row_indices.push_back(row);
  }
  return first_row_indices;
}

RowGrouping refine_by_sample_columns(RowGrouping samples, std::span<const table::Column> columns,
                                     std::span<const double> series_by_row) {
  constexpr int max_iteration_count = 10;
  for (int iteration = 0; iteration < max_iteration_count; ++iteration) {
    const std::size_t distinct_count = samples.refine(series_by_row).count;
    if (distinct_count == series_by_row.size()) return samples;
    std::optional<RowGrouping> best;
    double min_cost = 1;
    for (const table::Column& column : columns) {
      RowGrouping refined = samples.refine(column);
      const std::size_t separated_count = refined.refine(series_by_row).count - distinct_count;
      if (separated_count == 0) continue;
      const double cost =
          static_cast<double>(refined.count - samples.count) / static_cast<double>(separated_count);
      if (cost > min_cost) continue;
      min_cost = cost;
      best = std::move(refined);
    }
    if (!best) return samples;
    samples = std::move(*best);
  }
  return samples;
}

}  // namespace thalweg::io
