#include "io/layout/row_widths.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "io/columns/role.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/parse/cell_type.hpp"
#include "io/token_counter.hpp"

namespace thalweg::io {
namespace {

// Returns whether date headers have dates and parameter headers have numbers, when the `width`
// names are moved `shift` columns to the right. The last numeric column must have decimal
// separators; otherwise a decimal comma may have split its numbers.
bool names_fit_columns(const CellGrid& grid, std::span<const RowIndex> rows, const TextTable& sheet,
                       std::size_t width, std::size_t shift) {
  if (width == 0 || width + shift > grid.columns.size()) return false;
  bool has_decimals = false;
  for (std::size_t i = 0; i < width; ++i) {
    const std::string& name = sheet.fields[i].header;
    const StringColumn cells = grid.columns[i + shift].gather(rows);
    const CellType cell_type = get_dominant_cell_type(cells);
    if (is_date_header(name) && cell_type != CellType::date && cell_type != CellType::time_of_day)
      return false;
    if ((classify_cell(name) == CellType::number || is_parameter_name(name)) &&
        cell_type != CellType::number && cell_type != CellType::missing)
      return false;
    if (cell_type == CellType::number)
      has_decimals = cells.concatenated_text().find_first_of(".,") != std::string_view::npos;
  }
  return has_decimals;
}

// R's write.table gives its row numbers no header.
bool starts_with_row_numbers(const CellGrid& grid, std::span<const RowIndex> rows) {
  double previous = 0;
  return std::ranges::all_of(rows, [&](RowIndex row) {
    const double number = parse_number(grid.columns[0][row]).value_or(0);
    return number == std::floor(number) && number > std::exchange(previous, number);
  });
}

void resolve_long_rows(const CellGrid& grid, const HeaderRows& header,
                       std::span<const RowIndex> body, std::uint32_t width,
                       const RowInfo& long_row_info, TextTable& sheet) {
  const bool are_all_long = std::ranges::all_of(
      body, [&](RowIndex row) { return grid.row_info[row].width == long_row_info.width; });
  const std::vector<RowIndex> sample = gather(body, subsample(body.size(), 64));
  if (are_all_long && long_row_info.width == width + 1 && starts_with_row_numbers(grid, sample)) {
    const bool fits_unshifted =
        names_fit_columns(grid, sample, sheet, width, 0) &&
        infer_role_from_header({.name = sheet.fields[0].header}) == table::ColumnRole::identifier;
    if (fits_unshifted) return;
    if (names_fit_columns(grid, sample, sheet, width, 1)) {
      std::ranges::rotate(sheet.fields, sheet.fields.end() - 1);
      return;
    }
  } else if (are_all_long && names_fit_columns(grid, sample, sheet, width, 0) &&
             std::ranges::any_of(sheet.fields, is_date_header, &Field::header)) {
    return;
  }
  throw_input_error(
      "{}, row {}: it has {} cells, but the header in row {} has {}. {}", grid.source,
      long_row_info.file_row, long_row_info.width, grid.row_info[header.first].file_row, width,
      are_all_long ? "Add the missing names, or put quotation marks around the cells that hold "
                     "the separator. If another row has the names, pass it to --header-row."
                   : "Put quotation marks around any cell that holds the separator.");
}

}  // namespace

void check_row_widths(const CellGrid& grid, const HeaderRows& header, std::vector<RowIndex>& body,
                      TextTable& sheet) {
  std::uint32_t width = 0;
  for (std::size_t row = header.first; row < header.end; ++row)
    width = std::max(width, grid.row_info[row].width);
  const auto extra_columns =
      std::span(grid.columns).subspan(std::min<std::size_t>(width, grid.columns.size()));
  const auto long_row = std::ranges::find_if(body, [&](RowIndex row) {
    return grid.row_info[row].width > width &&
           std::ranges::any_of(extra_columns,
                               [row](const StringColumn& cells) { return !cells[row].empty(); });
  });
  if (long_row != body.end())
    resolve_long_rows(grid, header, body, width, grid.row_info[*long_row], sheet);
  std::vector<std::uint32_t> short_rows;
  for (const RowIndex row : body) {
    if (grid.row_info[row].width < width) short_rows.push_back(grid.row_info[row].file_row);
  }
  if (short_rows.empty()) return;
  if (grid.lacks_final_newline && body.size() > 1 &&
      short_rows == std::vector{grid.row_info.back().file_row}) {
    sheet.notes.push_back(
        make_diagnostic({"truncated_last_row",
                         "Left out row {row}, which breaks off: the file seems to be cut short."},
                        {{"row", short_rows[0]}}));
    body.pop_back();
    return;
  }
  sheet.notes.push_back(make_diagnostic(
      {"short_rows",
       "Fewer cells than the header has are in {rows}. The last columns were taken to be empty."},
      {{"rows", format_row_ranges(short_rows)}}));
}

}  // namespace thalweg::io
