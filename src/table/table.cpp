#include "table/table.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "table/unreadable.hpp"

namespace thalweg::table {
namespace {

const Column* find_unique_column(const Table& table, std::string_view name, auto is_match) {
  const Column* match = nullptr;
  for (const Column& candidate : table.columns) {
    if (!is_match(candidate)) continue;
    if (match != nullptr) {
      throw_input_error("{}: \"{}\" could be the column \"{}\" or \"{}\". Give the whole header.",
                        table.source, name, match->header, candidate.header);
    }
    match = &candidate;
  }
  return match;
}

std::size_t get_max_comma_count(const Table& table) {
  std::ptrdiff_t max_count = 0;
  for (const Column& column : table.columns) {
    max_count = std::max(
        {max_count, std::ranges::count(column.header, ','), std::ranges::count(column.name, ',')});
    for (const std::string& alias : column.aliases)
      max_count = std::max(max_count, std::ranges::count(alias, ','));
  }
  return max_count;
}

}  // namespace

const Column* Table::find_column(std::string_view name) const {
  name = trim(name);
  const auto exact_match = std::ranges::find(columns, name, &Column::header);
  if (exact_match != columns.end()) return &*exact_match;

  const std::string normalized_name = normalize_name(name);
  const auto matches_name = [&](const std::string& text) {
    return normalize_name(text) == normalized_name;
  };
  const Column* name_match = find_unique_column(*this, name, [&](const Column& column) {
    return matches_name(column.header) || matches_name(column.name);
  });
  if (name_match != nullptr) return name_match;
  return find_unique_column(*this, name, [&](const Column& column) {
    return std::ranges::any_of(column.aliases, matches_name);
  });
}

const Column& Table::get_column(std::string_view name) const {
  if (const Column* match = find_column(name)) return *match;
  std::vector<std::string> known_names(columns.size());
  std::ranges::transform(columns, known_names.begin(), &Column::name);
  throw_input_error("{} has no column \"{}\". {}", source, trim(name),
                    format_suggestion(name, known_names));
}

std::vector<const Column*> Table::parse_column_list(std::string_view list) const {
  const std::size_t max_comma_count = get_max_comma_count(*this);
  std::vector<const Column*> listed_columns;
  while (!trim(list).empty()) {
    // The longest comma-separated prefix that matches a column is taken as one name.
    const std::size_t first_comma = std::min(list.find(','), list.size());
    std::size_t end = first_comma;
    for (std::size_t i = 0; i < max_comma_count; ++i)
      end = std::min(list.find(',', end + 1), list.size());
    while (end > first_comma && find_column(list.substr(0, end)) == nullptr)
      end = list.rfind(',', end - 1);
    listed_columns.push_back(&get_column(list.substr(0, end)));
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return listed_columns;
}

void Table::keep_rows(std::span<const RowIndex> rows) {
  for (Column& column : columns) column.keep_rows(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) file_rows[i] = file_rows[rows[i]];
  file_rows.resize(rows.size());
  for (RowOrigin& origin : origins) {
    origin.first_row = std::ranges::lower_bound(rows, origin.first_row) - rows.begin();
  }
}

const Column* Table::find_time_column() const {
  const auto time_column = std::ranges::find(columns, ColumnType::time, &Column::type);
  return time_column == columns.end() ? nullptr : &*time_column;
}

std::string Table::format_location(RowIndex row, const Column& column) const {
  const auto next_origin = std::ranges::upper_bound(origins, row, {}, &RowOrigin::first_row);
  const std::string& file =
      next_origin == origins.begin() ? source : std::prev(next_origin)->source;
  return fmt::format("{}, row {}, column \"{}\"", file, file_rows[row], column.header);
}

void Table::require_readable(const Column& column) const {
  if (!column.unreadable.empty()) throw InputError(describe_unreadable_column(*this, column));
}

}  // namespace thalweg::table
