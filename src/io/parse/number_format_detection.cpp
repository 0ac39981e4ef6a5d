#include "io/parse/number_format_detection.hpp"

#include <algorithm>

namespace thalweg::io {
namespace {

SeparatorRole infer_separator_role(std::size_t decimal_count, std::size_t grouping_count,
                                   SeparatorRole default_role) {
  if (decimal_count > 0)
    return grouping_count > 0 ? SeparatorRole::unknown : SeparatorRole::decimal;
  return grouping_count > 0 ? SeparatorRole::grouping : default_role;
}

// Returns whether `cells` has many three-digit integers and no unambiguous decimals. Among 350, 926
// and 641, "1.003" may well be 1003, whatever the other columns use.
bool has_three_digit_integers(const StringColumn& cells) {
  constexpr std::size_t min_three_digit_count = 3;
  std::size_t three_digit_count = 0, filled_count = 0;
  for (const std::string_view cell : cells.sample(200)) {
    if (detect_separators(cell).value_or(SeparatorUsage{}).decimal != 0) return false;
    filled_count += !cell.empty();
    three_digit_count += cell.size() == 3 && std::ranges::all_of(cell, is_digit);
  }
  return three_digit_count >= min_three_digit_count && 4 * three_digit_count >= filled_count;
}

}  // namespace

void SeparatorCounts::add(std::string_view cell) {
  if (cell.starts_with('<') || cell.starts_with('>')) cell = find_numeral(cell);
  const SeparatorUsage usage = detect_separators(cell).value_or(SeparatorUsage{});
  decimal_points += usage.decimal == '.' ? 1 : 0;
  decimal_commas += usage.decimal == ',' ? 1 : 0;
  grouping_points += usage.grouping == '.' ? 1 : 0;
  grouping_commas += usage.grouping == ',' ? 1 : 0;
}

std::optional<NumberFormat> find_declared_number_format(std::string_view decimal) {
  if (decimal == "comma") return NumberFormat{SeparatorRole::grouping, SeparatorRole::decimal};
  if (decimal == "point") return NumberFormat{SeparatorRole::decimal, SeparatorRole::grouping};
  return {};
}

NumberFormat detect_sheet_number_format(const SeparatorCounts& counts, bool is_workbook) {
  constexpr std::size_t min_majority_ratio = 10;
  // A workbook's stored numbers are no evidence for the format of its text cells.
  const std::size_t point_evidence =
      counts.grouping_commas + (is_workbook ? 0 : counts.decimal_points);
  const std::size_t comma_evidence = counts.grouping_points + counts.decimal_commas;
  if (point_evidence > min_majority_ratio * comma_evidence)
    return {SeparatorRole::decimal, SeparatorRole::grouping};
  if (comma_evidence > min_majority_ratio * point_evidence) {
    return {is_workbook ? SeparatorRole::decimal : SeparatorRole::grouping, SeparatorRole::decimal};
  }
  const bool has_decimal_commas =
      counts.decimal_commas > point_evidence && counts.grouping_commas == 0;
  return {SeparatorRole::decimal,
          has_decimal_commas ? SeparatorRole::decimal : SeparatorRole::unknown};
}

NumberFormat detect_column_number_format(const StringColumn& cells, NumberFormat sheet_format) {
  const bool has_comma = cells.concatenated_text().contains(',');
  const bool has_point = cells.concatenated_text().contains('.');
  const bool matches_sheet_format =
      sheet_format.point == SeparatorRole::decimal ? !has_comma : !has_point;
  const bool is_ambiguous = (has_point || has_comma) && has_three_digit_integers(cells);
  if (matches_sheet_format && !is_ambiguous) return sheet_format;
  if (is_ambiguous && sheet_format.point == SeparatorRole::decimal)
    sheet_format.point = SeparatorRole::unknown;
  if (is_ambiguous && sheet_format.comma == SeparatorRole::decimal)
    sheet_format.comma = SeparatorRole::unknown;
  SeparatorCounts counts;
  for (std::size_t row = 0; row < cells.size(); ++row) counts.add(cells[row]);
  return {infer_separator_role(counts.decimal_points, counts.grouping_points, sheet_format.point),
          infer_separator_role(counts.decimal_commas, counts.grouping_commas, sheet_format.comma)};
}

}  // namespace thalweg::io
