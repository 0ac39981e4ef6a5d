#include "io/layout/header.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "io/layout/header_detector.hpp"
#include "io/parse/numeral.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

constexpr std::size_t max_header_row_count = 4;

// Returns whether row `upper` has an empty or repeated name for a column that row `lower` labels.
// If `upper == lower`, returns whether that row repeats a name.
bool needs_extra_header_row(const CellGrid& grid, std::size_t upper, std::size_t lower) {
  std::set<std::string_view> seen;
  return std::ranges::any_of(grid.columns, [&](const StringColumn& cells) {
    return (cells[upper].empty() || !seen.insert(cells[upper]).second) && !cells[lower].empty();
  });
}

bool is_header_continuation(const CellGrid& grid, std::size_t row, std::size_t adjacent_row,
                            const HeaderDetector& detector) {
  return row < grid.row_count() && detector.count_values(row) == 0 &&
         detector.count_labels(row) > 0 && grid.row_info[row].filled_count > 1 &&
         !grid.get_first_cell(row).starts_with('#') &&
         std::max(grid.row_info[row].file_row, grid.row_info[adjacent_row].file_row) ==
             std::min(grid.row_info[row].file_row, grid.row_info[adjacent_row].file_row) + 1;
}

// Returns the first header row, including group names above `row`: "Influent" over "COD" and "BOD".
std::size_t find_header_start(const CellGrid& grid, std::size_t row,
                              const HeaderDetector& detector) {
  std::size_t first = row;
  while (first > 0 && row - first < max_header_row_count &&
         (needs_extra_header_row(grid, first, first) ||
          needs_extra_header_row(grid, first, first - 1)) &&
         is_header_continuation(grid, first - 1, first, detector)) {
    --first;
  }
  return first;
}

std::size_t find_grid_row(const CellGrid& grid, std::uint32_t file_row) {
  const auto line = std::ranges::find(grid.row_info, file_row, &RowInfo::file_row);
  if (line == grid.row_info.end()) {
    throw_input_error("{}: row {} is empty. Give --header-row the row that names the columns.",
                      grid.source, file_row);
  }
  return line - grid.row_info.begin();
}

}  // namespace

bool is_units_row(const CellGrid& grid, std::size_t row, const HeaderDetector& detector) {
  static const water::KeywordSet date_part_units("yr, #yr, mo, dy, hr, mn");
  std::size_t unit_count = 0, other_count = 0, numeric_unit_count = 0;
  for (std::size_t column = 0; column < grid.columns.size(); ++column) {
    const std::string_view cell = grid.columns[column][row];
    // pandas and R write a row index in a first column that has no header.
    if (column == 0 && grid.columns[0][row - 1].empty()) continue;
    if (cell == "1" || cell == "1e-3") {  // The CF conventions' units for ratios, such as salinity.
      ++numeric_unit_count;
      continue;
    }
    if (is_value_type(classify_cell(cell))) return false;
    if (water::is_unitless(cell) || date_part_units.matches(cell) ||
        !detector.is_value_column(column))
      continue;
    ++(water::parse_unit(cell) || cell.find_first_of("/:") != std::string_view::npos ? unit_count
                                                                                     : other_count);
  }
  return unit_count > numeric_unit_count && 2 * unit_count >= other_count;
}

HeaderRows find_header(const CellGrid& grid, std::optional<int> file_row) {
  if (grid.has_only_records) return {0, 1, 1};
  const std::size_t requested_row = file_row ? find_grid_row(grid, *file_row) : 0;
  const HeaderDetector detector(grid, requested_row);
  std::size_t row = file_row ? requested_row : detector.find_best_header_row();
  // A line of settings, such as "Start, 2021-04-23, Stop, 2021-04-24", may outscore the names.
  if (!file_row && detector.count_values(row) > 0 &&
      is_header_continuation(grid, row + 1, row, detector) &&
      detector.count_labels(row + 1) >= detector.count_values(row) &&
      !is_units_row(grid, row + 1, detector))
    ++row;
  // Both the names and their units may be written as comments.
  if (!file_row && row > 0 && grid.columns[0][row - 1].starts_with('#') &&
      grid.row_info[row - 1].filled_count == grid.row_info[row].filled_count &&
      is_units_row(grid, row, detector))
    --row;
  if (is_format_row(grid, row + 1)) return {row, row + 1, row + 2};

  HeaderRows header{file_row ? row : find_header_start(grid, row, detector), row + 1};
  for (; header.names_end < row + max_header_row_count; ++header.names_end) {
    const std::size_t next = header.names_end;
    if (is_units_row(grid, next, detector)) header.units_row = next;
    if (header.units_row || !is_header_continuation(grid, next, next - 1, detector)) break;
    if (!needs_extra_header_row(grid, next - 1, next) && !grid.columns[0][next].empty()) break;
  }
  header.end = header.names_end + (header.units_row ? 1 : 0);
  // A logger may state each column's aggregation below its unit: "Avg", "Smp".
  if (header.units_row && is_header_continuation(grid, header.end, header.end - 1, detector) &&
      grid.columns[0][header.end].empty())
    ++header.end;
  return header;
}

bool is_format_row(const CellGrid& grid, std::size_t row) {
  const auto is_format = [row](const StringColumn& cells) {
    const std::string_view cell = cells[row];
    return cell.size() >= 2 && cell.size() <= 5 &&
           std::all_of(cell.begin(), cell.end() - 1, is_digit) &&
           std::string_view("sdnSDN").contains(cell.back());
  };
  if (row >= grid.row_count() || !is_format(grid.columns[0]) || grid.row_info[row].filled_count < 2)
    return false;
  // Requires only 90%, because USGS files sometimes concatenate two formats.
  return 10 * std::ranges::count_if(grid.columns, is_format) > 9 * grid.row_info[row].filled_count;
}

}  // namespace thalweg::io
