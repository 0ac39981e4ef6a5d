#include "io/layout/body.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "io/parse/cell_type.hpp"
#include "io/parse/date.hpp"
#include "io/parse/numeral.hpp"
#include "io/parse/result.hpp"
#include "io/token_counter.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

// Matches "WHO limit", "BIS standard (2012)" and "Permissible limits", but not "City Limits", which
// may be a station.
bool is_guideline_label(std::string_view cell) {
  static const water::KeywordSet unambiguous_words(
      "guideline, guidelines, permissible, MCL, Grenzwert");
  static const water::KeywordSet limit_words(
      "limit, limits, standard, standards, std, criteria, criterion");
  static const water::KeywordSet authority_words(
      "WHO, EPA, USEPA, BIS, EU, CCME, IS, acceptable, desirable, allowable, permit, regulatory, "
      "legal, drinking, quality, detection, reporting");
  const std::vector<std::string> words = water::tokenize(cell);
  return unambiguous_words.contains_any(words) ||
         (limit_words.contains_any(words) && authority_words.contains_any(words));
}

// Guideline rows are just below the header or at the end of the table, and have no date.
bool is_guideline_row(const CellGrid& grid, std::size_t row, const HeaderRows& header) {
  constexpr std::size_t max_row_distance = 8;
  if (row >= header.end + max_row_distance && row + max_row_distance < grid.row_count())
    return false;
  const auto is_date = [row](const StringColumn& cells) {
    return classify_cell(cells[row]) == CellType::date;
  };
  return is_guideline_label(grid.get_first_cell(row)) &&
         std::ranges::none_of(grid.columns, is_date);
}

bool repeats_header(const CellGrid& grid, const HeaderRows& header, std::size_t row) {
  for (std::size_t above = header.first; above < header.end; ++above) {
    if (std::ranges::all_of(grid.columns,
                            [&](const StringColumn& cells) { return cells[row] == cells[above]; }))
      return true;
  }
  return false;
}

// A station may be named "Max" and a fraction "Total", but such rows have a date or other words, or
// repeat consecutively.
bool is_summary_row(const CellGrid& grid, std::size_t row, const HeaderRows& header) {
  const std::string_view label = grid.get_first_cell(row);
  if (!is_summary_label(label)) return false;
  const auto count_cells = [&](CellType cell_type) {
    return std::ranges::count(grid.columns, cell_type, [row](const StringColumn& cells) {
      return classify_cell(cells[row]);
    });
  };
  const std::string_view above = grid.get_first_cell(row - 1), below = grid.get_first_cell(row + 1);
  if (count_cells(CellType::date) > 0 || label == above || label == below) return false;
  const bool has_adjacent_summary = is_summary_label(above) || is_summary_label(below);
  const bool is_near_boundary = row == header.end || row + 4 >= grid.row_count();
  const bool may_be_state_code = label.size() == 2;  // "SD"
  return has_adjacent_summary || (count_cells(CellType::word) == 1 && !may_be_state_code &&
                                  (is_near_boundary || label.size() > 3));
}

// Matches "Average (n = 12)" or "Annual mean" in a first column of dates.
bool is_summary_in_date_column(const CellGrid& grid, std::size_t row, const HeaderRows& header) {
  static const water::KeywordSet words(
      "mean, average, median, total, subtotal, sum, min, max, minimum, maximum");
  const std::string_view label = grid.columns[0][row];
  return !label.empty() && parse_date(grid.columns[0][header.end]) && !parse_date(label) &&
         words.contains_any(water::tokenize(label));
}

constexpr DiagnosticKind limit_rows{"limit_rows",
                                    "Left out {rows} as a limit, and not a sample: {first_cell}."};
constexpr DiagnosticKind repeated_header_rows{
    "repeated_header_rows", "Left out {rows} as a repeat of the header: {first_cell}."};
constexpr DiagnosticKind summary_rows{
    "summary_rows", "Left out {rows} as a summary, and not a sample: {first_cell}."};
constexpr DiagnosticKind punctuation_rows{
    "punctuation_rows", "Left out {rows} as nothing but punctuation: {first_cell}."};
constexpr DiagnosticKind text_rows{"text_rows",
                                   "Left out {rows} as text with no data beside it: {first_cell}."};

// Returns the reason why `row` is not data, or nullopt if it is data.
std::optional<DiagnosticKind> get_skip_reason(const CellGrid& grid, const HeaderRows& header,
                                              std::size_t row) {
  if (grid.has_only_records) return {};
  const std::string_view first_text = grid.get_first_cell(row);
  if (is_digit(first_text[0]) && grid.row_info[row].filled_count > 1) return {};
  if (repeats_header(grid, header, row)) return repeated_header_rows;
  const auto is_blank = [row](const StringColumn& cells) {
    return water::make_lookup_key(cells[row]).empty();
  };
  if (std::ispunct(static_cast<unsigned char>(first_text[0])) != 0 &&
      std::ranges::all_of(grid.columns, is_blank))
    return punctuation_rows;
  const bool is_title = is_title_row(grid, row) &&
                        grid.row_info[header.first].filled_count > grid.row_info[row].filled_count;
  const bool is_comment = first_text.starts_with('#') &&
                          (first_text.size() == 1 || first_text[1] == ' ') &&
                          grid.row_info[row].width != grid.row_info[header.first].width;
  if (is_comment || is_title) return text_rows;
  const bool is_limit = is_guideline_row(grid, row, header);
  if (!is_limit && !is_summary_row(grid, row, header) &&
      !is_summary_in_date_column(grid, row, header))
    return {};
  // "LOQ" heads a row of limits, but "<LOQ" is a sample's result.
  if (first_text.starts_with('>') || is_non_detect_token(first_text)) return {};
  return is_limit ? limit_rows : summary_rows;
}

}  // namespace

bool is_summary_label(std::string_view cell) {
  static const water::KeywordSet words(
      "mean, average, avg, median, min, minimum, max, maximum, sum, total, totals, grand total, "
      "subtotal, count, SD, std, stdev, std dev, standard deviation, variance, range, geomean, "
      "geometric mean, detection limit, reporting limit, LOD, LOQ, LOR, MDL, guideline, standard, "
      "limit, method, Mittelwert, Summe, Gesamt, moyenne, media, promedio, mínimo, máximo, 평균, "
      "합계, "
      "최대, 최소, 平均, 平均值, 合计, 合計, 最大值, 最小值");
  return cell.size() <= 24 && std::ranges::none_of(cell, is_digit) && words.matches(cell);
}

bool is_title_row(const CellGrid& grid, std::size_t row) {
  const std::size_t filled = grid.row_info[row].filled_count;
  if (filled > 2) return false;
  const std::string_view first_text = grid.get_first_cell(row);
  return filled == 1 ? classify_cell(first_text) == CellType::word : first_text.ends_with(':');
}

std::vector<RowIndex> find_body_rows(const CellGrid& grid, const HeaderRows& header,
                                     std::vector<Diagnostic>& notes) {
  std::vector<RowIndex> body;
  const auto by_message = [](const auto& left, const auto& right) {
    return left.message_template < right.message_template;
  };
  std::map<DiagnosticKind, std::vector<RowIndex>, decltype(by_message)> skipped;
  body.reserve(grid.row_count());
  for (RowIndex row = header.end; row < grid.row_count(); ++row) {
    const std::optional<DiagnosticKind> reason = get_skip_reason(grid, header, row);
    (reason ? skipped[*reason] : body).push_back(row);
  }
  for (auto& [reason, rows] : skipped) {
    const std::string example = quote_truncated(grid.get_first_cell(rows[0]));
    for (RowIndex& row : rows) row = grid.row_info[row].file_row;
    notes.push_back(
        make_diagnostic(reason, {{"rows", format_row_ranges(rows)}, {"first_cell", example}}));
  }
  return body;
}

}  // namespace thalweg::io
