#include "io/parse/result.hpp"

#include <algorithm>
#include <array>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "io/parse/missing_code.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

enum class CensoringSide { none, below, above };

// Returns `cell` with typographic symbols replaced by ASCII, and powers of ten in "e" notation.
std::string normalize_typography(std::string_view cell) {
  constexpr std::string_view replacements[][2] = {
      {"\u00a0", " "}, {"\u202f", " "}, {"\u2009", " "}, {"’", "'"},    {"−", "-"}, {"–", "-"},
      {"≤", "<"},      {"≥", ">"},      {"&lt;", "<"},   {"&gt;", ">"}, {"×", "x"}, {" x ", "x"},
      {"*10", "x10"},  {"x10^", "e"},   {"x10E", "e"},   {"x10e", "e"}};
  std::string text(cell);
  if (text.contains("\xef\xbc")) text = normalize_name(text);  // Full-width digits and signs.
  for (const auto& [from, to] : replacements) {
    for (std::size_t index = 0; (index = text.find(from, index)) != std::string::npos;)
      text.replace(index, from.size(), to);
  }
  return text;
}

std::optional<Measurement> make_measurement(CensoringSide side, double value) {
  if (side == CensoringSide::none) return Measurement::exactly(value);
  if (side == CensoringSide::above) return Measurement::above(value);
  if (value < 0) return {};
  return value == 0 ? Measurement::not_detected() : Measurement::below(value);  // Such as "<0.000".
}

// Returns the censoring that `affix`, the text before or after a numeral, denotes, or nullopt if it
// is unrecognised.
std::optional<CensoringSide> parse_censoring_side(std::string_view affix) {
  static const water::KeywordSet below(
      "U, UJ, less than, below, menor que, inférieur à, kleiner, 미만, 未満");
  static const water::KeywordSet above(
      "greater than, more than, above, mayor que, maior que, 이상, 초과");
  static const water::KeywordSet estimated("E, J, est");
  affix = trim(affix);
  if (affix.find_first_not_of("=~'") == std::string_view::npos || estimated.matches(affix))
    return CensoringSide::none;
  if (affix == "<" || affix == "<=" || below.matches(affix) || is_non_detect_token(affix))
    return CensoringSide::below;
  if (affix == ">" || affix == ">=" || above.matches(affix)) return CensoringSide::above;
  return {};
}

std::optional<ParsedResult> parse_annotated_result(std::string_view cell,
                                                   NumberFormat number_format) {
  constexpr std::size_t max_result_length = 200;
  if (is_missing_token(cell)) return ParsedResult{};
  if (cell.size() > max_result_length) return {};
  if (is_non_detect_token(cell)) return ParsedResult{Measurement::not_detected()};
  if (std::ranges::all_of(cell, [](char byte) { return byte > '9' || byte == ' '; })) return {};
  const std::string normalized = normalize_typography(cell);
  const std::string_view numeral = find_numeral(normalized);
  const std::string_view prefix(normalized.data(), numeral.begin());
  std::string_view suffix = trim({numeral.end(), normalized.data() + normalized.size()}), unit;
  if (suffix == ")" && prefix.contains('(')) suffix = {};  // "ND (0.05)"
  if (suffix == "L") suffix = "<";                         // The Chinese non-detect suffix.
  if ((suffix.size() > 1 || suffix == "%") && !is_digit(suffix[0]) && water::parse_unit(suffix))
    std::swap(unit, suffix);

  const std::optional<double> value = parse_numeral(numeral, number_format);
  const std::optional<CensoringSide> prefix_side = parse_censoring_side(prefix),
                                     suffix_side = parse_censoring_side(suffix);
  if (!value || !prefix_side || !suffix_side) return {};
  const std::optional<Measurement> result =
      make_measurement(std::max(*prefix_side, *suffix_side), *value);
  return result ? std::optional(ParsedResult{*result, std::string(unit)}) : std::nullopt;
}

}  // namespace

std::optional<ParsedResult> parse_result(std::string_view cell, NumberFormat number_format) {
  const CensoringSide side = cell.starts_with('<')   ? CensoringSide::below
                             : cell.starts_with('>') ? CensoringSide::above
                                                     : CensoringSide::none;
  if (const auto value =
          parse_numeral(cell.substr(side == CensoringSide::none ? 0 : 1), number_format)) {
    const std::optional<Measurement> result = make_measurement(side, *value);
    return result ? std::optional(ParsedResult{*result}) : std::nullopt;
  }
  return parse_annotated_result(cell, number_format);
}

bool is_non_detect_token(std::string_view text) {
  static const water::KeywordSet non_detect_words(
      "ND, BDL, BLD, BQL, BLQ, BLOQ, BLOD, BRL, BMDL, not detected, non-detect, non-detected, "
      "undetected, no detection, below detection, below detection limit, below detectable limit, "
      "below detection level, below LOD, below LOQ, below reporting limit, no detectado, no "
      "detectable, não detectado, non détecté, non rilevato, n.n., n.b.n., nicht nachweisbar, "
      "nicht "
      "nachgewiesen, 불검출, 정량한계미만, 검출한계미만, 未检出, 未檢出, 不検出, 検出されず, "
      "低于检出限, не обнаружено");
  static const water::KeywordSet limit_words(
      "LOD, LOQ, LOR, DL, QL, RL, MDL, MRL, PQL, LD, LQ, LC, LDM, LQM, LCM, BG, NG, NWG, detection "
      "limit");
  const std::string key = water::make_lookup_key(text);
  const bool has_sign = text.starts_with('<') || text.starts_with("＜");
  return !text.contains('>') && (non_detect_words.contains(key) ||
                                 (has_sign && (key.empty() || limit_words.contains(key))));
}

bool is_absent_token(std::string_view cell) {
  static const water::KeywordSet words(
      "absent, absence, negative, neg, nil, no growth, ausente, ausencia, assente, negativ, 음성");
  return words.matches(cell);
}

bool is_present_token(std::string_view cell) {
  static const water::KeywordSet words(
      "present, presence, positive, pos, detected, presente, presencia, positiv, 양성, 검출");
  return words.matches(cell);
}

bool is_null_token(std::string_view cell) {
  static const water::KeywordSet spreadsheet_errors(
      "#N/A, #DIV/0!, #VALUE!, #REF!, #NAME?, #NUM!, #NULL!, #NV, #WERT!, #ZAHL!, #BEZUG!, #N/D, "
      "#VALOR!, #VALEUR!, #SPILL!, #CALC!");
  constexpr std::array<std::string_view, 10> words{"NA",  "N/A",  "n/a",  "NaN",  "nan",
                                                   "NAN", "null", "NULL", "<NA>", "NaT"};
  return std::ranges::count(words, cell) > 0 ||
         (cell.starts_with('#') && spreadsheet_errors.matches(cell)) || cell.starts_with("Err:");
}

bool is_missing_token(std::string_view cell) {
  static const water::KeywordSet words(
      "NA, NaN, null, none, NS, NM, NR, NT, missing, no data, no sample, no result, not available, "
      "not analysed, not analyzed, not measured, not sampled, not reported, not tested, not "
      "determined, k.A.,  sin dato, sin datos, sem dados, 결측, 미측정, 未测, 未监测, 缺测, "
      "欠測");
  const std::string key = water::make_lookup_key(cell);
  const bool is_punctuation =
      key.empty() && cell.find_first_of("<>+") == std::string_view::npos && !cell.starts_with("＜");
  return is_punctuation || words.contains(key) || is_instrument_state(cell) || is_null_token(cell);
}

bool is_sentinel(double value) {
  constexpr std::array sentinels{-999.0,  -999.9,   -999.99,   -999.999,   -9999.0,
                                 -9999.9, -9999.99, -99'999.0, -999'999.0, -9'999'999.0};
  return value <= -999 && std::ranges::count(sentinels, value) > 0;
}

}  // namespace thalweg::io
