#include "io/layout/detect_layout.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "io/layout/blocks.hpp"
#include "io/layout/body.hpp"
#include "io/layout/row_widths.hpp"
#include "io/layout/separate_series.hpp"
#include "io/layout/transpose.hpp"
#include "io/layout/unpivot.hpp"
#include "io/parse/cell_type.hpp"
#include "io/token_counter.hpp"

namespace thalweg::io {
namespace {

void read_preamble(const CellGrid& grid, const HeaderRows& header, TextTable& sheet) {
  std::vector<std::uint32_t> rows;
  for (std::size_t row = 0; row < header.first; ++row) {
    rows.push_back(grid.row_info[row].file_row);
    if (!grid.columns[0][row].starts_with('#')) continue;
    std::vector<std::string> texts;
    for (std::size_t i = 0;
         i < grid.columns.size() && texts.size() < grid.row_info[row].filled_count; ++i) {
      if (!grid.columns[i][row].empty()) texts.emplace_back(grid.columns[i][row]);
    }
    sheet.comments.push_back(join(texts));
  }
  if (header.units_row && header.end > *header.units_row + 1)
    rows.push_back(grid.row_info[header.end - 1].file_row);
  if (rows.empty()) return;
  sheet.notes.push_back(make_diagnostic(
      {"skipped_preamble", "The header is in row {header_row}. Passed over {rows}."},
      {{"header_row", grid.row_info[header.first].file_row}, {"rows", format_row_ranges(rows)}}));
}

// Gives every field a unique header, and drops fields that have neither a header nor cells.
void make_headers_unique(TextTable& sheet) {
  std::set<std::string> used_headers;
  std::map<std::string, int> copy_counts;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    Field& field = sheet.fields[i];
    if (field.header.empty() && field.cells.concatenated_text().empty()) continue;
    if (field.header.empty()) {
      field = {fmt::format("column {}", i + 1),
               std::move(field.cells),
               {},
               {},
               table::ColumnRole::identifier};
      sheet.notes.push_back(
          make_diagnostic({"unnamed_column", "A column with no header was named \"{column}\"."},
                          {{"column", field.header}}));
    }
    const std::string header = field.header;
    while (!used_headers.insert(field.header).second)
      field.header = fmt::format("{} #{}", header, ++copy_counts[header] + 1);
    if (field.header == header) continue;
    sheet.notes.push_back(make_diagnostic(
        {"duplicate_header", "A further column headed \"{header}\" was named \"{column}\"."},
        {{"header", header}, {"column", field.header}}));
  }
  std::erase_if(sheet.fields, [](const Field& field) { return field.header.empty(); });
}

// Throws InputError if the header is actually the first data row. Numeric headers, such as
// wavelengths or depths, are accepted if another column has a word above values, or if they form a
// long ascending sequence.
void require_header_names(const TextTable& sheet, std::uint32_t header_row) {
  constexpr std::size_t min_sequence_size = 6;
  std::vector<double> numbers;
  std::size_t value_count = 0;
  bool has_date_over_dates = false;
  for (const Field& field : sheet.fields) {
    const CellType cell_type = classify_cell(field.header);
    if (cell_type == CellType::missing) continue;
    const CellType body_type = get_dominant_cell_type(field.cells);
    if (cell_type == CellType::word && is_value_type(body_type)) return;
    if (const std::optional<double> number = parse_number(field.header)) numbers.push_back(*number);
    value_count += is_value_type(cell_type) ? 1 : 0;
    has_date_over_dates |= cell_type == CellType::date && body_type == CellType::date;
  }
  if (!has_date_over_dates && 2 * value_count < sheet.fields.size()) return;
  const bool may_be_names =
      !has_date_over_dates && numbers.size() == value_count &&
      std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
  if (may_be_names && numbers.size() >= min_sequence_size) return;
  constexpr DiagnosticKind missing_header{
      "missing_header",
      "{source}, row {row}: the header should be here, but these are values. Add a row of names."};
  constexpr DiagnosticKind numeric_header{
      "numeric_header",
      "{source}, row {row}: the header should be here, but these are values. Add a row of names, "
      "or pass --header-row {row} if they are names."};
  throw_input_error(has_date_over_dates ? missing_header : numeric_header,
                    {{"source", sheet.source}, {"row", header_row}});
}

void orient_grid(CellGrid& grid, const ReadOptions& options) {
  const Orientation orientation = options.transpose ? Orientation::sample_per_column
                                  : options.header_row || options.long_columns != "auto"
                                      ? Orientation::sample_per_row
                                      : detect_orientation(grid);
  if (orientation == Orientation::sample_per_column) grid = transpose_grid(grid);
  if (orientation == Orientation::ambiguous) throw_ambiguous_orientation(grid);
}

// Moves the body of `grid` into the fields of `sheet`, whose headers are already set.
void fill_fields(CellGrid& grid, const HeaderRows& header, TextTable& sheet) {
  read_preamble(grid, header, sheet);
  std::vector<RowIndex> body = find_body_rows(grid, header, sheet.notes);
  if (body.empty())
    throw_input_error("{} has no rows under its header. Check that it is the whole file.{}{}",
                      grid.source, sheet.notes.empty() ? "" : " ",
                      join(map_to_vector(sheet.notes, format_message), " "));
  check_row_widths(grid, header, body, sheet);
  std::optional<Field> titles = read_block_titles(grid, header, body);
  for (std::size_t i = 0; i < sheet.fields.size(); ++i)
    sheet.fields[i].cells = std::move(grid.columns[i]);
  if (titles) sheet.fields.push_back(std::move(*titles));
  sheet.file_rows = map_to_vector(grid.row_info, &RowInfo::file_row);
  sheet.keep_rows(body);
}

}  // namespace

std::vector<TextTable> detect_layout(CellGrid grid, const ReadOptions& options) {
  if (grid.row_count() == 0)
    throw_input_error("{} is empty. Give a table with a header and rows.", grid.source);
  orient_grid(grid, options);
  std::optional<PeriodHeader> period_layout = find_period_header(grid, options.header_row);
  const HeaderRows header =
      period_layout ? period_layout->header : find_header(grid, options.header_row);
  TextTable sheet{
      .source = grid.source,
      .is_workbook = grid.is_workbook,
      .fields = period_layout ? std::move(period_layout->fields) : make_header_fields(grid, header),
      .notes = grid.notes};
  fill_fields(grid, header, sheet);
  const bool has_titles = sheet.fields.size() > grid.columns.size();
  if (period_layout) {
    period_layout->periods.resize(sheet.fields.size());
    unpivot_fields(sheet, period_layout->periods, period_layout->period_header);
    sheet.notes.push_back(make_diagnostic(
        {"unpivoted_periods", "Gathered the periods in the header into \"{column}\"."},
        {{"column", period_layout->period_header}}));
  } else {
    unpivot_period_columns(sheet);
  }
  if (!options.header_row) require_header_names(sheet, grid.row_info[header.first].file_row);
  if (has_titles) name_values_after_blocks(sheet);
  if (has_titles && sheet.find_field("block") != nullptr)
    sheet.notes.push_back(make_diagnostic(
        {"block_titles", "The title above each group of rows is in the column \"block\"."}));
  std::vector<TextTable> sheets = split_at_time_columns(std::move(sheet));
  std::ranges::for_each(sheets, make_headers_unique);
  return sheets;
}

}  // namespace thalweg::io
