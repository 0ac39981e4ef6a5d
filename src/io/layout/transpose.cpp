#include "io/layout/transpose.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "io/layout/certificate_page.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/date.hpp"

namespace thalweg::io {
namespace {

// Returns whether one of the top rows has dates in most columns, as in a log with one column per
// day.
bool has_row_of_dates(const CellGrid& grid) {
  constexpr std::size_t max_row_count = 12, min_date_count = 2;
  if (std::ranges::contains(grid.columns, CellType::date, get_dominant_cell_type)) return false;
  for (std::size_t row = 0; row < std::min(grid.row_count(), max_row_count); ++row) {
    const std::size_t date_count = std::ranges::count_if(
        grid.columns, [row](const StringColumn& cells) { return is_date_cell(cells[row]); });
    if (date_count >= min_date_count && 2 * date_count + 1 >= grid.columns.size()) return true;
  }
  return false;
}

}  // namespace

bool is_date_cell(std::string_view cell) {
  return classify_cell(cell) == CellType::date || is_date_without_year(cell);
}

CellGrid make_transposed_grid(const CellGrid& grid) {
  CellGrid transposed{.source = grid.source + " (transposed: row N is the file's column N)",
                      .name = grid.name,
                      .is_workbook = grid.is_workbook,
                      .notes = grid.notes};
  transposed.notes.push_back(make_diagnostic(
      {"transposed_table",
       "The table was transposed, so a row's number is that of a column in the file."}));
  return transposed;
}

CellGrid transpose_grid(const CellGrid& grid) {
  CellGrid transposed = make_transposed_grid(grid);
  const auto has_cells = [](const RowInfo& line) { return line.filled_count > 1; };
  const std::size_t first_row =
      (std::ranges::find_if(grid.row_info, has_cells) - grid.row_info.begin()) % grid.row_count();
  // The corner cell heads the parameters' names, and not the dates beside it.
  const bool has_dates_on_top = is_date_cell(grid.columns.back()[first_row]);
  for (std::uint32_t column = 0; column < grid.columns.size(); ++column) {
    for (std::size_t row = first_row; row < grid.row_count(); ++row) {
      const bool is_corner = column == 0 && row == first_row;
      transposed.set_cell(column + 1, row - first_row,
                          is_corner && has_dates_on_top ? "date" : grid.columns[column][row]);
    }
  }
  return transposed;
}

Orientation detect_orientation(const CellGrid& grid) {
  const auto is_result_column = [](const StringColumn& cells) {
    return is_result_heading(cells[0]);
  };
  if (grid.columns.size() < 2 || grid.has_only_records) return Orientation::sample_per_row;
  const std::vector<std::string_view> names = grid.columns[0].sample(200);
  if (2 * std::ranges::count(names, CellType::word, classify_cell) <= std::ssize(names) ||
      std::set(names.begin(), names.end()).size() < names.size() ||
      std::ranges::any_of(grid.columns, is_result_column))
    return Orientation::sample_per_row;
  if (2 * std::ranges::count_if(names, mentions_parameter) >= std::ssize(names) &&
      has_row_of_dates(grid))
    return Orientation::sample_per_column;
  // The first cell is a header, and is not counted against the names below it.
  return names.size() >= 4 &&
                 2 * std::ranges::count_if(names, is_parameter_name) >= std::ssize(names)
             ? Orientation::ambiguous
             : Orientation::sample_per_row;
}

void throw_ambiguous_orientation(const CellGrid& grid) {
  constexpr DiagnosticKind ambiguous_orientation{
      "ambiguous_orientation",
      "{source}: its first column lists parameters, so each other column seems to be a sample. "
      "Pass --transpose if so, or --long no to read the rows as they are."};
  throw_input_error(ambiguous_orientation, {{"source", grid.source}});
}

}  // namespace thalweg::io
