#include "features/derived/limit_rows.hpp"

#include <array>
#include <set>

#include "base/error.hpp"
#include "features/derived/limit_header.hpp"
#include "io/parse/number_format_detection.hpp"
#include "io/source.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::features {
namespace {

std::string_view get_cell_or_empty(const io::StringColumn* column, std::size_t row) {
  return column != nullptr ? (*column)[row] : "";
}

// Returns `text` with each numeral replaced by rewrite_numeral(numeral).
std::string replace_numerals(std::string_view text, auto rewrite_numeral) {
  std::string result;
  while (!text.empty()) {
    std::size_t end = 0;
    const auto has_digit = [&](std::size_t index) {
      return index < text.size() && io::is_digit(text[index]);
    };
    while (has_digit(end) ||
           (end > 0 && has_digit(end + 1) && (text[end] == '.' || text[end] == ',')))
      ++end;
    result += end > 0 ? rewrite_numeral(text.substr(0, end)) : std::string(1, text[0]);
    text.remove_prefix(std::max<std::size_t>(end, 1));
  }
  return result;
}

// Returns the cell's bound with the unit from its column header, or "" if it states no limit.
std::string read_bound(const io::StringColumn* column, std::size_t row, std::size_t header_row) {
  static const water::KeywordSet no_limit_keywords("na, nan, null, none, no limit, not applicable");
  const std::string_view cell = get_cell_or_empty(column, row);
  if (water::make_lookup_key(cell).empty() || no_limit_keywords.matches(cell)) return {};
  const std::string unit = water::parse_header(get_cell_or_empty(column, header_row)).unit;
  std::string bound(cell);
  for (const std::string_view space : {"\u00a0", "\u202f"}) {
    while (bound.contains(space)) bound.replace(bound.find(space), space.size(), " ");
  }
  return append_unit_if_absent(bound, water::parse_unit(unit) ? unit : "");
}

std::string strip_comparison_operator(std::string bound) {
  return bound.erase(0, bound.find_first_not_of("<>=≤≥ "));
}

std::string read_limit(const LimitHeader& header, std::size_t row) {
  const std::string lower = read_bound(header.lower, row, header.row),
                    upper = read_bound(header.upper, row, header.row);
  if (!lower.empty() || !upper.empty())
    return strip_comparison_operator(lower) + ".." + strip_comparison_operator(upper);
  std::string limit = read_bound(header.limit, row, header.row);
  const LimitSide side = parse_limit_side(get_cell_or_empty(header.side, row));
  if (limit.empty() || side == LimitSide::unspecified) return limit;
  return (side == LimitSide::lower ? ">" : "<") + strip_comparison_operator(limit);
}

void normalize_numerals(std::span<LimitRow> rows, bool is_workbook) {
  io::SeparatorCounts separator_counts;
  for (const LimitRow& row : rows) {
    replace_numerals(row.limit, [&](std::string_view numeral) {
      separator_counts.add(numeral);
      return std::string();
    });
  }
  const io::NumberFormat number_format =
      io::detect_sheet_number_format(separator_counts, is_workbook);
  for (LimitRow& row : rows) {
    row.limit = replace_numerals(row.limit, [&](std::string_view numeral) {
      if (numeral.find_first_of(".,") == std::string_view::npos) return std::string(numeral);
      if (const std::optional<double> number = io::parse_numeral(numeral, number_format))
        return fmt::format("{}", *number);
      throw_input_error(
          "{}: \"{}\" could be more than one number. Write it with only a decimal point.",
          row.location, numeral);
    });
  }
}

void append_limit_rows(const io::CellGrid& grid, const LimitHeader& header, bool is_data_file,
                       std::vector<LimitRow>& rows) {
  const std::size_t first_index = rows.size();
  std::set<std::array<std::string_view, 6>> seen;
  for (std::size_t row = header.row; row < grid.row_count(); ++row) {
    const auto get_cell = [&](const io::StringColumn* column) {
      return get_cell_or_empty(column, row);
    };
    const bool is_new =
        seen.insert({get_cell(header.parameter), get_cell(header.lower), get_cell(header.upper),
                     get_cell(header.limit), get_cell(header.side), get_cell(header.unit)})
            .second;
    if (!is_new || row == header.row) continue;
    const std::string limit = read_limit(header, row);
    if (get_cell(header.parameter).empty() && (is_data_file || limit.empty())) continue;
    const std::string location =
        fmt::format("{}, row {}", grid.source, grid.row_info[row].file_row);
    if (get_cell(header.parameter).empty())
      throw_input_error("{}: this limit has no parameter. Name one.", location);
    const water::HeaderParts header_parts = water::parse_header(get_cell(header.parameter));
    const std::string unit =
        header_parts.unit.empty() ? std::string(get_cell(header.unit)) : header_parts.unit;
    rows.push_back({location, header_parts.stem, water::is_unitless(unit) ? "" : unit, limit});
  }
  normalize_numerals(std::span(rows).subspan(first_index), grid.is_workbook);
}

}  // namespace

std::string append_unit_if_absent(const std::string& limit, const std::string& unit) {
  const std::size_t end = limit.size() - (limit.ends_with("..") ? 2 : 0);
  const bool is_bare = end > 0 && io::is_digit(limit[end - 1]) && !limit.contains('/');
  return is_bare && !unit.empty() ? std::string(limit).insert(end, " " + unit) : limit;
}

std::vector<LimitRow> read_limit_rows(const std::string& path, bool is_data_file,
                                      const std::string& encoding) {
  std::vector<LimitRow> rows;
  for (const io::CellGrid& grid : io::load_source(path, encoding).grids) {
    if (const std::optional<LimitHeader> header = LimitHeader::find(grid, is_data_file))
      append_limit_rows(grid, *header, is_data_file, rows);
  }
  return rows;
}

}  // namespace thalweg::features
