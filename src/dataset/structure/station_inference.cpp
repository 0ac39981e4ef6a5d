#include "dataset/structure/station_inference.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

#include "base/sequence.hpp"
#include "dataset/structure/ranked_columns.hpp"
#include "table/groups.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::dataset {
namespace {

constexpr std::size_t min_mean_group_size = 4;

// A numeric column can hold station codes if its values are integers and it is not a known
// quantity.
bool may_label_groups(const table::Column& column) {
  if (column.role == table::ColumnRole::time || column.role == table::ColumnRole::free_text ||
      column.role == table::ColumnRole::coordinate || column.type == table::ColumnType::time)
    return false;
  if (column.type != table::ColumnType::number) return true;
  return column.unit.empty() && column.censored.empty() &&
         std::ranges::none_of(column.values,
                              [](double value) { return value > std::floor(value); }) &&
         water::identify_parameter(column).determinand == nullptr;
}

// How one column's labels are laid out over the rows, which are in time order if there is a time.
class LabelLayout {
 public:
  LabelLayout(const table::Table& table, const table::Column& column,
              std::span<const RowIndex> rows)
      : table_(table), rows_(rows) {
    const table::RowGroups groups(table.row_count(), std::array{&column});
    labels = gather(groups.group_indices, rows);
    std::vector<double> fractions(groups.names.size());
    for (const std::uint32_t label : labels) fractions[label] += 1.0 / labels.size();
    label_count = std::ranges::count_if(fractions, [](double fraction) { return fraction > 0; });
    match_probability_ =
        std::inner_product(fractions.begin(), fractions.end(), fractions.begin(), 0.0);
  }

  // Returns whether consecutive rows have the same label far less often than expected by chance.
  bool is_round_robin(bool within_one_time) const {
    double pair_count = 0, match_count = 0;
    for (std::size_t i = 1; i < labels.size(); ++i) {
      if (within_one_time && get_time(i) != get_time(i - 1)) continue;
      pair_count += 1;
      match_count += labels[i] == labels[i - 1];
    }
    const double expected_count = pair_count * match_probability_;
    return expected_count >= 6 && match_count <= expected_count / 4;
  }

  // Returns whether the file lists one label after another, with the time restarting at each.
  bool is_stacked() const {
    std::vector<RowIndex> order = make_indices(rows_.size());
    std::ranges::sort(order, {}, [&](RowIndex i) { return rows_[i]; });
    std::size_t change_count = 0, restart_count = 0;
    for (std::size_t i = 1; i < order.size(); ++i) {
      if (labels[order[i]] == labels[order[i - 1]]) continue;
      ++change_count;
      restart_count += get_time(order[i]) < get_time(order[i - 1]);
    }
    // In a file sorted by descending date, the time also decreases at every label change.
    return change_count < 2 * label_count && 2 * restart_count > change_count &&
           count_label_changes() > 4 * label_count;
  }

  // Returns whether labels and coordinates correspond one to one.
  bool has_unique_coordinates() const {
    return std::ranges::any_of(table_.columns, [&](const table::Column& column) {
      if (column.role != table::ColumnRole::coordinate) return false;
      const std::vector<double> values = gather(column.values, rows_);
      const auto keys = map_to_vector(labels, [](std::uint32_t label) -> double { return label; });
      return is_function_of(values, keys) && is_function_of(keys, values);
    });
  }

  // Returns whether the label is a function of the weekday, month or hour, as a season or shift is.
  bool follows_calendar() const {
    using namespace std::chrono;
    const auto values = map_to_vector(labels, [](std::uint32_t label) -> double { return label; });
    const auto is_determined_by = [&](auto get_field) {
      return is_function_of(values,
                            map_to_vector(make_indices(rows_.size()), [&](std::size_t i) -> double {
                              if (std::isnan(get_time(i))) return missing_value;
                              return get_field(sys_seconds(seconds(std::llround(get_time(i)))));
                            }));
    };
    return is_determined_by(
               [](sys_seconds time) { return weekday(floor<days>(time)).c_encoding(); }) ||
           is_determined_by(
               [](sys_seconds time) { return floor<hours>(time - floor<days>(time)).count(); }) ||
           is_determined_by([](sys_seconds time) {
             return unsigned(year_month_day(floor<days>(time)).month());
           });
  }

  // Returns whether the labels alternate throughout the series, unlike those of successive phases.
  bool is_interleaved() const { return count_label_changes() > labels.size() / 2; }

  std::vector<std::uint32_t> labels;
  std::size_t label_count = 0;

 private:
  double get_time(std::size_t index) const {
    return table_.find_time_column() != nullptr ? table_.find_time_column()->values[rows_[index]]
                                                : missing_value;
  }

  std::size_t count_label_changes() const {
    std::size_t count = 0;
    for (std::size_t i = 1; i < labels.size(); ++i) count += labels[i] != labels[i - 1];
    return count;
  }

  // Returns whether equal `keys` have equal `values`. Rows with a NaN are skipped; false if all
  // are.
  static bool is_function_of(std::span<const double> values, std::span<const double> keys) {
    std::map<double, double> value_by_key;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!std::isnan(keys[i]) && !std::isnan(values[i]) &&
          value_by_key.try_emplace(keys[i], values[i]).first->second != values[i])
        return false;
    }
    return !value_by_key.empty();
  }

  const table::Table& table_;
  std::span<const RowIndex> rows_;
  double match_probability_ = 1;  // The probability that two random rows have the same label.
};

}  // namespace

const table::Column* infer_station_column(const table::Table& table, std::size_t row_count,
                                          const Columns& excluded) {
  constexpr std::size_t min_strongly_differing_labels = 8;
  constexpr double strong_correlation = 0.7;
  Columns columns =
      map_to_vector(table.columns, [](const table::Column& column) { return &column; });
  sort_by_header(columns);
  std::vector<RowIndex> rows = make_indices(row_count);
  const table::Column* time = table.find_time_column();
  if (time != nullptr) {
    std::ranges::stable_sort(rows, {},
                             [&](RowIndex row) { return std::fmin(time->values[row], HUGE_VAL); });
  }
  const table::Column* best = nullptr;
  std::size_t best_label_count = 1;
  for (const table::Column* column : columns) {
    if (std::ranges::contains(excluded, column) || !may_label_groups(*column)) continue;
    const LabelLayout layout(table, *column, rows);
    if (layout.label_count <= best_label_count ||
        layout.label_count * min_mean_group_size > rows.size() || layout.follows_calendar())
      continue;
    // A cyclic counter, such as the day of the month, also looks round-robin.
    const bool is_text = column->type != table::ColumnType::number;
    const bool has_station_layout = layout.is_round_robin(true) || layout.is_stacked() ||
                                    layout.has_unique_coordinates() ||
                                    (is_text && layout.is_round_robin(false));
    if (!has_station_layout && (!is_text || time == nullptr || !layout.is_interleaved() ||
                                layout.label_count < min_strongly_differing_labels))
      continue;
    const Columns other_columns =
        filter_to_vector(columns, [&](const table::Column* other) { return other != column; });
    if (std::ranges::none_of(rank_measurements(other_columns, rows), [&](const auto& values) {
          return compute_intraclass_correlation(values, layout.labels) >
                 (has_station_layout ? 0 : strong_correlation);
        }))
      continue;
    best = column;
    best_label_count = layout.label_count;
  }
  return best;
}

}  // namespace thalweg::dataset
