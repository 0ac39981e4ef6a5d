#include "dataset/columns.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"

namespace thalweg::dataset {

Columns find_columns(const table::Table& table, std::span<const std::string> lists) {
  Columns columns;
  for (const std::string& list : lists) {
    for (const table::Column* column : table.parse_column_list(list)) {
      if (!std::ranges::contains(columns, column)) columns.push_back(column);
    }
  }
  return columns;
}

void sort_by_header(Columns& columns) {
  auto keyed_columns = map_to_vector(columns, [](const table::Column* column) {
    return std::tuple(normalize_name(column->header), std::string_view(column->header), column);
  });
  std::ranges::sort(keyed_columns);
  columns = map_to_vector(keyed_columns, [](const auto& keyed_column) {
    return std::get<const table::Column*>(keyed_column);
  });
}

std::string get_display_name(const table::Table& table, const table::Column& column) {
  return std::ranges::count(table.columns, column.name, &table::Column::name) > 1 ? column.header
                                                                                  : column.name;
}

std::string get_file_name(const std::string& path) {
  return path == "-" ? "standard input" : std::filesystem::path(path).filename().string();
}

}  // namespace thalweg::dataset
