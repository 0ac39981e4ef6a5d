// A USGS RDB file heads its columns with five-digit codes, which its comments explain:
//   #  P00010   - Temperature, water, degrees Celsius          (samples; the remarks are in r00010)
//   #    03   00010   Temperature, water, degrees Celsius      (sensors; 03_00010 and 03_00010_cd)
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "io/agencies/agencies.hpp"
#include "io/layout/qualifier.hpp"
#include "io/parse/numeral.hpp"
#include "water/header_parser.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

using UsgsLegend = std::map<std::string, std::string, std::less<>>;  // By header or by code.

bool is_digit_string(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}
bool is_usgs_code(std::string_view text) { return text.size() == 5 && is_digit_string(text); }

UsgsLegend read_legend(const std::vector<std::string>& comments) {
  UsgsLegend legend;
  for (const std::string& comment : comments) {
    std::vector<std::string> words = split(comment.substr(1), ' ');
    std::erase(words, "");
    if (words.size() < 3) continue;
    if (words[0].starts_with('P') && is_usgs_code(words[0].substr(1))) words[0].erase(0, 1);
    const auto text = std::ranges::find_if_not(words, is_digit_string);
    if (text == words.begin() || text == words.end() || !is_usgs_code(text[-1])) continue;
    legend[join({words.begin(), text}, "_")] =
        water::truncate_utf8(join({text + (*text == "-" ? 1 : 0), words.end()}, " "));
  }
  return legend;
}

// Splits the unit from the end of `description`: "Nitrate, water, filtered, milligrams per liter as
// nitrogen".
Field make_described_field(std::string_view description, std::string_view code) {
  std::string name(description), unit, statistic;
  if (const std::size_t open_parenthesis = name.rfind(" (");
      open_parenthesis != std::string::npos && name.ends_with(')')) {
    statistic = name.substr(open_parenthesis);  // "(Mean)", or a unit's abbreviation.
    name.erase(open_parenthesis);
  }
  const std::size_t comma = name.rfind(", ");
  if (comma != std::string::npos &&
      (water::parse_unit(name.substr(comma + 2)) || water::is_unitless(name.substr(comma + 2)))) {
    unit = name.substr(comma + 2);
    name.erase(comma);
  }
  if (!water::parse_unit(statistic)) name += statistic;
  return make_field(fmt::format("{} {}", name, code), water::abbreviate_unit(unit));
}

void expand_parameter_codes(Field& codes, const UsgsLegend& legend) {
  std::map<std::string, std::string, std::less<>> headers;
  for (const auto& [code, description] : legend)
    headers[code] = make_described_field(description, code).header;
  StringColumn cells;
  for (std::size_t row = 0; row < codes.cells.size(); ++row) {
    const auto match = headers.find(codes.cells[row]);
    cells.set_cell(row, match == headers.end() ? codes.cells[row] : match->second);
  }
  codes.cells = std::move(cells);
}

// Returns the parameter code in "p00010", "03_00010" or "03_00010_00003", or an empty string.
std::string extract_parameter_code(const std::string& header) {
  if (header.size() == 6 && normalize_name(header)[0] == 'p' && is_usgs_code(header.substr(1)))
    return header.substr(1);
  const std::vector<std::string> tokens = split(header, '_');
  return tokens.size() > 1 && std::ranges::all_of(tokens, is_digit_string) &&
                 is_usgs_code(tokens[1])
             ? tokens[1]
             : "";
}

}  // namespace

void apply_usgs_legend(TextTable& sheet) {
  if (sheet.find_field("site_no") == nullptr) return;
  const UsgsLegend legend = read_legend(sheet.comments);
  if (Field* codes = sheet.find_field("parm_cd")) expand_parameter_codes(*codes, legend);

  std::map<std::string, Field*> fields;
  for (Field& field : sheet.fields) fields[normalize_name(field.header)] = &field;
  std::map<std::string, int> use_counts;
  QualifierCounts counter;
  for (Field& field : sheet.fields) {
    const std::string header = field.header, code = extract_parameter_code(header);
    if (code.empty()) continue;
    const bool is_sensor = is_digit(header[0]);
    if (Field* remark_codes = fields[is_sensor ? header + "_cd" : "r" + code]) {
      // Sensor codes describe approval status and site conditions, and have no complete list.
      const Dialect& dialect = get_builtin_dialect(is_sensor ? "usgs_sensor" : "usgs_rdb");
      apply_qualifiers({sheet, *remark_codes, dialect, UnknownCode::keep}, field, counter);
      remark_codes->header.clear();
    }
    const auto entry = legend.find(is_sensor ? header : code);
    Field named_field =
        entry == legend.end()
            ? Field{header}
            : make_described_field(entry->second, use_counts[entry->second]++ == 0 ? code : header);
    field = {named_field.header, std::move(field.cells), named_field.unit, {header, code}};
  }
  std::erase_if(sheet.fields, [](const Field& field) { return field.header.empty(); });
  counter.report(sheet.notes);
}

}  // namespace thalweg::io
