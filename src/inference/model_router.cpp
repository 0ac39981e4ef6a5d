#include "inference/model_router.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/names/label.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "table/groups.hpp"

namespace thalweg::inference {

namespace {

// The rows routed to one model or to its dated model.
struct ModelRoute {
  const pipeline::Model *owner, *model;
  std::vector<RowIndex> rows;
};

// Returns the rows of each of `group_names`.
std::vector<std::vector<RowIndex>> partition_rows_by_group(std::span<const std::string> group_names,
                                                           std::span<const std::string> headers,
                                                           const table::Table& table) {
  std::vector<std::vector<RowIndex>> rows(group_names.size());
  const auto columns =
      map_to_vector(headers, [&](const std::string& header) { return &table.get_column(header); });
  const LabelIndex known_groups(group_names);
  std::unordered_map<std::string, std::optional<std::size_t>> index_by_spelling;
  for (RowIndex row = 0; row < table.row_count(); ++row) {
    const auto [entry, is_first] =
        index_by_spelling.try_emplace(table::format_group_name(columns, row));
    if (is_first) entry->second = known_groups.find(entry->first);
    if (entry->second) rows[*entry->second].push_back(row);
  }
  return rows;
}

std::vector<ModelRoute> route_rows(std::span<const pipeline::Model> models,
                                   const table::Table& table) {
  const std::vector<std::string> group_names = get_unique_values(models, &pipeline::Model::group);
  const auto rows_by_group =
      partition_rows_by_group(group_names, models.front().group_columns, table);
  const table::Column* time = table.find_time_column();
  std::vector<ModelRoute> routes;
  for (const pipeline::Model& model : models) {
    if (time != nullptr && !std::isnan(model.get_record_end())) table.require_readable(*time);
    ModelRoute current{&model, &model}, dated{&model, model.dated_model.get()};
    for (const RowIndex row :
         rows_by_group[std::ranges::find(group_names, model.group) - group_names.begin()]) {
      const bool is_dated =
          dated.model != nullptr && time != nullptr && time->values[row] <= model.get_record_end();
      (is_dated ? dated : current).rows.push_back(row);
    }
    if (!current.rows.empty()) routes.push_back(std::move(current));
    if (!dated.rows.empty()) routes.push_back(std::move(dated));
  }
  return routes;
}

}  // namespace

ModelRouter::ModelRouter(std::span<const pipeline::Model> models, const table::Table& table)
    : notes(table.notes) {
  for (const std::string& name :
       get_unique_values(models, [](const pipeline::Model& model) { return model.target.name; }))
    targets.push_back({name, std::vector<std::optional<RowRoute>>(table.row_count())});
  std::vector<ModelRoute> routes = route_rows(models, table);
  notes.append_range(
      columns_.emplace(map_to_vector(routes, &ModelRoute::model), table).get_notes());
  for (auto& [owner, model, rows] : routes) {
    TargetRoutes& target = *std::ranges::find(targets, owner->target.name, &TargetRoutes::name);
    for (std::uint32_t i = 0; i < rows.size(); ++i)
      target.row_routes[rows[i]] = RowRoute{static_cast<std::uint32_t>(inputs.size()), i};
    inputs.emplace_back(*owner, *model, table, *columns_, std::move(rows));
  }
  for (const TargetRoutes& target : targets) {
    if (const std::size_t count =
            std::ranges::count(target.row_routes, false, &std::optional<RowRoute>::has_value)) {
      notes.push_back(
          make_diagnostic({"rows_without_model", "{target}: no model for the group of {rows}."},
                          {{"target", target.name}, {"rows", format_count(count, "row")}}));
    }
  }
}

}  // namespace thalweg::inference
