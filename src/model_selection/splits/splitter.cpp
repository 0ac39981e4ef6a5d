#include "model_selection/splits/splitter.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/sequence.hpp"

namespace thalweg::model_selection {
namespace {

// Holds out order[begin, end), and trains on the rest of order[0, limit).
RowSplit make_holdout_split(std::span<const RowIndex> rows, std::span<const RowIndex> order,
                            std::size_t begin, std::size_t end, std::size_t limit) {
  std::vector<std::size_t> positions(rows.size());
  for (std::size_t position = 0; position < order.size(); ++position)
    positions[order[position]] = position;
  RowSplit split;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (positions[i] >= limit) continue;
    (positions[i] >= begin && positions[i] < end ? split.holdout : split.train).push_back(rows[i]);
  }
  return split;
}

}  // namespace

// Returns a position in (0, 1) for each row. Each stratum is spread evenly over that interval in
// random order. The strata are the classes, or up to 10 quantile bins of a target with more than
// `max_class_count` values.
std::vector<double> Splitter::draw_stratified_positions(std::span<const RowIndex> rows,
                                                        Random random) const {
  const std::vector<double> keys = map_to_vector(rows, std::cref(key_function_));
  std::vector<RowIndex> sorted_indices = make_indices(rows.size());
  random.shuffle(sorted_indices);
  std::ranges::stable_sort(sorted_indices, {}, [&](RowIndex i) { return keys[i]; });
  std::vector<std::size_t> stratum_ends;
  for (std::size_t i = 1; i <= rows.size(); ++i) {
    if (i == rows.size() || keys[sorted_indices[i]] != keys[sorted_indices[i - 1]])
      stratum_ends.push_back(i);
  }
  if (stratum_ends.size() > max_class_count) {
    const std::size_t stratum_count = std::clamp<std::size_t>(rows.size() / 10, 1, 10);
    stratum_ends = map_to_vector(make_indices(stratum_count), [&](std::size_t stratum) {
      return (stratum + 1) * rows.size() / stratum_count;
    });
  }
  std::vector<double> positions(rows.size());
  std::size_t begin = 0;
  for (const std::size_t end : stratum_ends) {
    std::vector<RowIndex> members(sorted_indices.begin() + std::exchange(begin, end),
                                  sorted_indices.begin() + end);
    random.shuffle(members);
    for (std::size_t i = 0; i < members.size(); ++i)
      positions[members[i]] = (i + random.uniform()) / members.size();
  }
  return positions;
}

// Each sample gets one position, which its replicates share.
std::vector<double> Splitter::draw_positions(std::span<const RowIndex> rows, Random random) const {
  std::vector<RowIndex> first_rows;
  std::unordered_map<RowIndex, RowIndex> sample_indices;
  const auto row_samples = map_to_vector(rows, [&](RowIndex row) -> RowIndex {
    const RowIndex next = first_rows.size(),
                   index = replicates_.empty()
                               ? next
                               : sample_indices.try_emplace(replicates_[row], next).first->second;
    if (index == next) first_rows.push_back(row);
    return index;
  });
  return gather(kind_ == SplitRule::Kind::stratified
                    ? draw_stratified_positions(first_rows, random)
                    : map_to_vector(first_rows, [&](RowIndex) { return random.uniform(); }),
                row_samples);
}

double Splitter::get_sampling_unit(RowIndex row) const {
  if (is_sequential() || kind_ == SplitRule::Kind::group) return get_key(row);
  return replicates_.empty() ? row : replicates_[row];
}

std::vector<RowIndex> Splitter::order_rows(std::span<const RowIndex> rows) const {
  const Random random = random_.derive_stream(rows.size());
  const auto get_position = [&](RowIndex row) {
    return is_sequential()
               ? get_key(row)
               : random.derive_stream(static_cast<std::uint64_t>(get_key(row))).uniform();
  };
  const std::vector<double> positions = is_sequential() || kind_ == SplitRule::Kind::group
                                            ? map_to_vector(rows, get_position)
                                            : draw_positions(rows, random);
  std::vector<RowIndex> order = make_indices(rows.size());
  std::ranges::stable_sort(order, {}, [&](RowIndex i) { return positions[i]; });
  return order;
}

// Returns the boundary between sampling units that is nearest to `position`. In a sequential split,
// all rows with the time at `position` are held out. A group or sample goes to the nearer side,
// provided that neither side becomes empty.
std::size_t Splitter::find_nearest_boundary(std::span<const RowIndex> rows,
                                            std::span<const RowIndex> order,
                                            std::size_t position) const {
  if (position >= rows.size()) return position;
  const auto is_same_unit = [&](std::size_t other) {
    return get_sampling_unit(rows[order[other]]) == get_sampling_unit(rows[order[position]]);
  };
  std::size_t begin = position, end = position;
  while (begin > 0 && is_same_unit(begin - 1)) --begin;
  if (is_sequential()) return begin;
  while (end < rows.size() && is_same_unit(end)) ++end;
  return end < rows.size() && (begin == 0 || end - position < position - begin) ? end : begin;
}

RowSplit Splitter::purge_training_rows(RowSplit split) const {
  if (kind_ != SplitRule::Kind::time || lead_seconds_ == 0 || split.holdout.empty()) return split;
  const double max_training_time =
      std::ranges::min(map_to_vector(split.holdout, std::cref(key_function_))) - lead_seconds_;
  std::erase_if(split.train, [&](RowIndex row) { return get_key(row) > max_training_time; });
  return split;
}

RowSplit Splitter::split(std::span<const RowIndex> rows, double train_fraction) const {
  const std::vector<RowIndex> ordered = order_rows(rows);
  // The epsilon prevents 0.7 * 90 from truncating to 62.
  const auto position = static_cast<std::size_t>(train_fraction * rows.size() + 1e-7);
  return purge_training_rows(make_holdout_split(
      rows, ordered, find_nearest_boundary(rows, ordered, position), rows.size(), rows.size()));
}

std::vector<RowSplit> Splitter::make_folds(std::span<const RowIndex> rows,
                                           std::size_t fold_count) const {
  const std::vector<RowIndex> ordered = order_rows(rows);
  const bool is_forward_chaining = is_sequential();
  const std::size_t block_count =
      std::min(is_forward_chaining ? fold_count + 1 : fold_count, rows.size());
  std::vector<RowSplit> folds;
  for (std::size_t block = 1, begin = 0; block <= block_count; ++block) {
    const std::size_t end =
        std::max(begin, find_nearest_boundary(rows, ordered, block * rows.size() / block_count));
    RowSplit fold = purge_training_rows(
        make_holdout_split(rows, ordered, begin, end, is_forward_chaining ? end : rows.size()));
    if (!fold.train.empty() && !fold.holdout.empty()) folds.push_back(std::move(fold));
    begin = end;
  }
  return folds;
}

}  // namespace thalweg::model_selection
