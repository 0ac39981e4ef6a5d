#include "analyses/explore/explored_table.hpp"

#include <algorithm>

#include "analyses/study/plan/feature_columns.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "dataset/dataset.hpp"

namespace thalweg::explore {
namespace {

class ExplorationColumnFilter {
 public:
  ExplorationColumnFilter(const dataset::Dataset& dataset, const ExploreOptions& options)
      : dataset_(dataset), ignored_(dataset::find_columns(dataset.table, options.ignore)) {
    const auto lists = filter_to_vector(
        options.inputs, [](const std::string& list) { return normalize_name(list) != "all"; });
    named_ = dataset::find_columns(dataset.table, lists);
    includes_unnamed_ = lists.empty() || lists.size() < options.inputs.size();
  }

  std::optional<std::string> get_exclusion_reason(const table::Column& column) const {
    if (std::ranges::contains(ignored_, &column)) return "it was to be ignored";
    if (!std::ranges::contains(named_, &column) || column.type == table::ColumnType::time) {
      if (auto reason = study::get_role_exclusion_reason(column)) return reason;
      if (std::ranges::contains(dataset_.station_columns, &column)) return "it names the station";
      if (!includes_unnamed_) return "it is not among the inputs asked for";
      if (column.role == table::ColumnRole::coordinate) return "it is a coordinate";
    }
    const auto is_missing = [&](RowIndex row) { return column.get_measurement(row).is_missing(); };
    if (column.unreadable.empty() && std::ranges::all_of(dataset_.rows, is_missing))
      return "it is empty";
    return {};
  }

 private:
  const dataset::Dataset& dataset_;
  dataset::Columns ignored_, named_;
  bool includes_unnamed_;
};

using NamedColumns = std::vector<Exploration::NamedColumn>;

NamedColumns select_exploration_columns(const dataset::Dataset& dataset,
                                        const ExploreOptions& options,
                                        std::vector<study::ExcludedColumn>& excluded_columns) {
  const ExplorationColumnFilter filter(dataset, options);
  NamedColumns selected;
  for (const table::Column& column : dataset.table.columns) {
    if (const auto reason = filter.get_exclusion_reason(column)) {
      excluded_columns.push_back({column.header, *reason});
    } else {
      dataset.require_usable(column);
      selected.push_back({&column, dataset::get_display_name(dataset.table, column)});
    }
  }
  if (std::ranges::none_of(selected, [](const auto& named_column) {
        return named_column.column->type == table::ColumnType::number;
      })) {
    throw_input_error("{}: there is no column of numbers to explore.{} Name some with --inputs.",
                      dataset.table.source, study::format_exclusion_reasons(excluded_columns));
  }
  return selected;
}

// Groups `dataset.rows` by `columns`. Groups with none of those rows are omitted.
table::RowGroups group_samples(const dataset::Dataset& dataset, const dataset::Columns& columns) {
  const table::RowGroups table_groups(dataset.table.row_count(), columns);
  std::vector<std::uint32_t> used_groups = gather(table_groups.group_indices, dataset.rows);
  std::ranges::sort(used_groups);
  used_groups.erase(std::ranges::unique(used_groups).begin(), used_groups.end());
  table::RowGroups groups;
  groups.names = gather(table_groups.names, used_groups);
  groups.group_indices = map_to_vector(dataset.rows, [&](RowIndex row) -> std::uint32_t {
    return std::ranges::lower_bound(used_groups, table_groups.group_indices[row]) -
           used_groups.begin();
  });
  return groups;
}

// Returns the station columns, unless there are more than `max_colour_count` stations and a
// categorical column has fewer groups.
dataset::Columns select_colour_columns(const dataset::Dataset& dataset,
                                       const NamedColumns& columns) {
  const auto compute_cost = [&](const dataset::Columns& group_columns) {
    const std::size_t count = group_samples(dataset, group_columns).names.size();
    return count < 2 ? SIZE_MAX : std::max(count, ExploredTable::max_colour_count);
  };
  std::vector<dataset::Columns> candidates{dataset.station_columns};
  for (const auto& [column, name] : columns) {
    if (column->type == table::ColumnType::category) candidates.push_back({column});
  }
  return std::ranges::min(candidates, {}, compute_cost);
}

std::vector<std::uint32_t> find_pair_plot_indices(const Exploration& exploration,
                                                  const table::Table& table,
                                                  const dataset::Columns& requested) {
  return map_to_vector(requested, [&](const table::Column* column) -> std::uint32_t {
    const auto match =
        std::ranges::find(exploration.compared, dataset::get_display_name(table, *column),
                          &features::VariableValues::name);
    if (match == exploration.compared.end()) {
      throw_input_error(
          "--pairs: \"{}\" is not among the columns of numbers that are compared. Name it in "
          "--inputs too, or leave it out.",
          column->header);
    }
    return match - exploration.compared.begin();
  });
}

}  // namespace

ExploredTable explore_table(const ExploreOptions& options) {
  std::vector<Diagnostic> notes;
  std::vector<study::ExcludedColumn> excluded_columns;
  const dataset::Dataset dataset(options, notes);
  const table::Table& table = dataset.table;
  const NamedColumns columns = select_exploration_columns(dataset, options, excluded_columns);
  const dataset::Columns pair_columns = dataset::find_columns(table, options.pairs);
  const dataset::Columns colour_columns = options.colour_by.empty()
                                              ? select_colour_columns(dataset, columns)
                                              : dataset.find_group_columns(options.colour_by);
  notes.insert(notes.begin(), table.notes.begin(), table.notes.end());
  for (const auto& named : columns) notes.append_range(named.column->notes);
  const table::Column* time = dataset.time;
  ExploredTable explored{
      .exploration = {columns,
                      dataset.rows,
                      time == nullptr ? std::vector<double>() : gather(time->values, dataset.rows),
                      {options.outlier_fraction, options.neighbour_count, options.seed}},
      .source = join(map_to_vector(options.data, dataset::get_file_name)),
      .checksum = table.checksum,
      .input_row_count = dataset.input_row_count,
      .notes = std::move(notes),
      .excluded_columns = std::move(excluded_columns),
      .file_rows = gather(table.file_rows, dataset.rows),
      .stations = group_samples(dataset, dataset.station_columns),
      .colours = group_samples(dataset, colour_columns),
      .coloured_by = join(map_to_vector(colour_columns, &table::Column::name), " / ")};
  explored.pair_plot_indices = find_pair_plot_indices(explored.exploration, table, pair_columns);
  return explored;
}

}  // namespace thalweg::explore
