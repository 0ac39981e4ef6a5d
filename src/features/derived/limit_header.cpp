#include "features/derived/limit_header.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"

namespace thalweg::features {
namespace {

using io::StringColumn;

constexpr std::size_t max_title_row_count = 30;

// Like `tokenize`, but also splits a header such as "UPPERLIMIT" into two tokens.
std::vector<std::string> tokenize_limit_header(std::string_view text) {
  std::vector<std::string> words = water::tokenize(text);
  for (const std::string side : {"lower", "upper"}) {
    if (words.size() == 1 && words[0].starts_with(side) && words[0] != side)
      return {side, words[0].substr(side.size())};
  }
  return words;
}

bool is_limit_header(std::string_view header, bool is_data_file) {
  static const water::KeywordSet limit_keywords(
      "limit, limits, objective, objectives, guideline, guidelines, standard, criterion, "
      "threshold"),
      generic_keywords("range, value, target, criteria, bound"),
      laboratory_keywords("detection, reporting, quantification, quantitation");
  const std::vector<std::string> words = tokenize_limit_header(water::parse_header(header).stem);
  const auto is_limit_word = [](const std::string& word) {
    return limit_keywords.contains(word) || generic_keywords.contains(word) ||
           parse_limit_side(word) != LimitSide::unspecified;
  };
  if (is_data_file)
    return limit_keywords.contains_any(words) && std::ranges::all_of(words, is_limit_word);
  return std::ranges::any_of(words, is_limit_word) && !laboratory_keywords.contains_any(words);
}

// Returns the field of `header` for a column headed `text`, or null if the column is unrelated.
const io::StringColumn** find_header_field(std::string_view text, bool is_data_file,
                                           LimitHeader& header) {
  static const water::KeywordSet parameters(
      "parameter, parameters, parameter name, parametro, variable, variable name, analyte, "
      "determinand, characteristic, characteristic name, constituent, substance"),
      names("name, column"), units("unit, units, uom, unidad, unidade"),
      sides("direction, side, type, limit type, kind, bound, operator, sign");
  if (parameters.matches(text) || (!is_data_file && names.matches(text))) return &header.parameter;
  if (units.matches(text)) return &header.unit;
  if (!is_data_file && sides.matches(text)) return &header.side;
  if (!is_limit_header(text, is_data_file)) return nullptr;
  const LimitSide side = parse_limit_side(text);
  if (side == LimitSide::unspecified) return &header.limit;
  return side == LimitSide::lower ? &header.lower : &header.upper;
}

}  // namespace

LimitSide parse_limit_side(std::string_view text) {
  static const water::KeywordSet lower("lower, low, min, minimum, minimo, least"),
      upper("upper, high, max, maximum, maximo, most");
  const std::vector<std::string> words = tokenize_limit_header(text);
  const bool is_lower = lower.contains_any(words) || text.starts_with('>') || text.starts_with("≥");
  const bool is_upper = upper.contains_any(words) || text.starts_with('<') || text.starts_with("≤");
  if (is_lower == is_upper) return LimitSide::unspecified;
  return is_lower ? LimitSide::lower : LimitSide::upper;
}

std::optional<LimitHeader> LimitHeader::find(const io::CellGrid& grid, bool is_data_file) {
  for (std::size_t row = 0; row < std::min(grid.row_count(), max_title_row_count); ++row) {
    LimitHeader header{row};
    std::string duplicate_headers;
    for (const io::StringColumn& column : grid.columns) {
      const io::StringColumn** field = find_header_field(column[row], is_data_file, header);
      if (field == nullptr) continue;
      if (*field == nullptr) *field = &column;
      if (*field != &column && field != &header.parameter)
        duplicate_headers = fmt::format(R"("{}" and "{}")", (**field)[row], column[row]);
    }
    if (!header.parameter || (!header.lower && !header.upper && !header.limit)) continue;
    if (duplicate_headers.empty()) return header;
    throw_input_error(
        "{}: {} could head the same part of a limit. Keep one, in a file for --limits.",
        grid.source, duplicate_headers);
  }
  return {};
}

}  // namespace thalweg::features
