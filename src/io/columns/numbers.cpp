#include <map>

#include "base/error.hpp"
#include "io/columns/column_parser.hpp"
#include "io/columns/missing_codes.hpp"
#include "io/parse/cell_parser.hpp"
#include "io/parse/number_format_detection.hpp"
#include "io/parse/result.hpp"
#include "platform/memory.hpp"
#include "water/conversion.hpp"

namespace thalweg::io {
namespace {

class NumericColumnParser {
 public:
  NumericColumnParser(const ColumnParser& parser, const StringColumn& cells, table::Column& column,
                      ParseDiagnostics& diagnostics)
      : parser_(parser),
        cells_(cells),
        column_(column),
        diagnostics_(diagnostics),
        cell_parser_(parser.options.decimal == "auto"
                         ? detect_column_number_format(cells, parser.number_format)
                         : parser.number_format,
                     parser.options.missing) {}

  void parse_cell(RowIndex row, std::string_view cell) {
    if (const std::optional<double> value = cell_parser_.parse_plain_number(cell)) {
      column_.values.push_back(*value);
    } else {
      column_.push_back(parse_general_cell(row, cell));
    }
  }

  void report() const {
    conversions_.report(
        {"converted_cell_units", "\"{column}\": converted cells to {unit} from: {counts}."},
        diagnostics_.notes, {{"column", column_.header}, {"unit", column_.unit}});
    if (ambiguous_cell_.empty()) return;
    diagnostics_.notes.push_back(make_diagnostic(
        {"inferred_decimal_mark",
         "\"{column}\": going by the file's other numbers, \"{cell}\" is {value}."},
        {{"column", column_.header}, {"cell", ambiguous_cell_}, {"value", ambiguous_value_}}));
  }

 private:
  Measurement parse_general_cell(RowIndex row, std::string_view cell) {
    const std::optional<ParsedResult> parsed = parse_cached(cell);
    const std::optional<Measurement> result =
        parsed ? convert_to_column_unit(*parsed) : std::nullopt;
    if (!result) return record_unreadable(row, cell);
    if (result->is_missing()) {
      diagnostics_.missing.add(cell);
      return {};
    }
    if (std::isnan(result->high)) diagnostics_.not_detected.add(cell);
    if (ambiguous_cell_.empty() && result->is_detected() && result->low >= 1000 &&
        detect_separators(cell).value_or(SeparatorUsage{}).ambiguous != 0) {
      ambiguous_cell_ = cell;
      ambiguous_value_ = result->low;
    }
    return *result;
  }

  // Caches the results of text cells, which are slow to parse and repeat often within a column.
  std::optional<ParsedResult> parse_cached(std::string_view cell) {
    if (is_digit(cell.back()) || result_cache_.size() > 1000) return cell_parser_.parse(cell);
    const auto [entry, is_new] = result_cache_.try_emplace(cell);
    if (is_new) entry->second = cell_parser_.parse(cell);
    if (is_new && is_absent_token(cell) && !parser_.is_declared_missing(cell) && has_numerals())
      entry->second = {Measurement::not_detected()};
    return entry->second;
  }

  // In a column with no numerals, "Absent" is a class label.
  bool has_numerals() const {
    for (RowIndex row = 0; row < cells_.size(); ++row) {
      if (detect_separators(cells_[row])) return true;
    }
    return false;
  }

  std::optional<Measurement> convert_to_column_unit(const ParsedResult& parsed) {
    if (parsed.unit.empty() || parsed.unit == column_.unit) return parsed.measurement;
    if (column_.unit.empty()) column_.unit = parsed.unit;
    const auto conversion = water::find_unit_conversion(parsed.unit, column_.unit, column_.name);
    if (!conversion) return {};
    if (!conversion->is_identity()) conversions_.add(parsed.unit);
    return (*conversion)(parsed.measurement);
  }

  Measurement record_unreadable(RowIndex row, std::string_view cell) {
    if (parse_result(cell, NumberFormat{}) && !cell_parser_.parse(cell)) {
      constexpr DiagnosticKind ambiguous_decimal_mark{
          "ambiguous_decimal_mark",
          "{location}: the mark in \"{cell}\" may be for decimals or for thousands, and the file's "
          "other numbers do not tell. Pass --decimal point or --decimal comma."};
      throw_input_error(ambiguous_decimal_mark,
                        {{"location", parser_.format_location(row, column_)}, {"cell", cell}});
    }
    column_.unreadable.push_back({row, std::string(cell)});
    return {};
  }

  const ColumnParser& parser_;
  const StringColumn& cells_;
  table::Column& column_;
  ParseDiagnostics& diagnostics_;
  CellParser cell_parser_;
  std::map<std::string_view, std::optional<ParsedResult>> result_cache_;
  TokenCounter conversions_;
  std::string ambiguous_cell_;  // The first cell read with a thousands separator.
  double ambiguous_value_ = 0;
};

}  // namespace

void ColumnParser::parse_numbers(const StringColumn& cells, table::Column& column,
                                 ParseDiagnostics& diagnostics) const {
  NumericColumnParser numeric_parser(*this, cells, column, diagnostics);
  platform::reserve_with_huge_pages(column.values, file_rows.size());
  for (RowIndex row = 0; row < file_rows.size(); ++row) numeric_parser.parse_cell(row, cells[row]);
  numeric_parser.report();
  if (column.role == table::ColumnRole::measurement)
    mask_missing_codes(column, code_evidence, diagnostics.notes);
}

}  // namespace thalweg::io
