#include "io/parse/cell_parser.hpp"

#include "base/text.hpp"

namespace thalweg::io {

bool is_declared_missing(std::string_view cell, std::span<const std::string> missing_texts) {
  return std::ranges::contains(missing_texts, cell, trim);
}

CellParser::CellParser(NumberFormat number_format, std::span<const std::string> missing_texts)
    : number_format_(number_format), missing_texts_(missing_texts) {
  for (const std::string& text : missing_texts) {
    if (const auto number = parse_number(trim(text))) missing_numbers_.push_back(*number);
  }
}

std::optional<ParsedResult> CellParser::parse(std::string_view cell) const {
  if (cell.empty() || is_declared_missing(cell, missing_texts_)) return ParsedResult{};
  if (const std::optional<double> value = parse_plain_number(cell))
    return ParsedResult{Measurement::exactly(*value)};
  std::optional<ParsedResult> result = parse_result(cell, number_format_);
  if (result && result->measurement.is_detected() && is_missing_number(result->measurement.low))
    result->measurement = {};
  return result;
}

}  // namespace thalweg::io
