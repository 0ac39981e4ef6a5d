#include <algorithm>

#include "io/layout/header.hpp"
#include "io/parse/stored_number.hpp"
#include "water/header_parser.hpp"

namespace thalweg::io {
namespace {

// Returns `name` truncated, with each run of spaces and control characters replaced by one space.
std::string collapse_whitespace(std::string_view name) {
  std::string line = water::truncate_utf8(name, 4 * water::max_name_bytes);
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  line.erase(
      std::unique(line.begin(), line.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      line.end());
  return water::truncate_utf8(line);
}

std::string_view strip_brackets(std::string_view unit) {
  const bool has_brackets = (unit.starts_with('(') && unit.ends_with(')')) ||
                            (unit.starts_with('[') && unit.ends_with(']'));
  return has_brackets ? trim(unit.substr(1, unit.size() - 2)) : unit;
}

// Returns the column's cell in each row of names. A group name appears only above its first column,
// so empty cells above the column's first name are copied from `left_names`.
std::vector<std::string> get_header_cells(const StringColumn& cells, const HeaderRows& header,
                                          const std::vector<std::string>& left_names) {
  std::vector<std::string> names;
  for (std::size_t row = header.first; row < header.names_end; ++row)
    names.push_back(collapse_whitespace(unmark_stored_number(cells[row])));
  const auto first_name = std::ranges::find_if_not(names, &std::string::empty);
  if (first_name != names.end() && !left_names.empty()) {
    std::copy_n(left_names.begin(), first_name - names.begin(), names.begin());
  }
  return names;
}

}  // namespace

std::vector<Field> make_header_fields(const CellGrid& grid, const HeaderRows& header) {
  std::vector<Field> fields;
  std::vector<std::string> names;
  for (const StringColumn& cells : grid.columns) {
    std::vector<std::string> parts = names = get_header_cells(cells, header, names);
    std::erase(parts, "");
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    std::string name = join(parts, " ");
    if (fields.empty() && name.starts_with("# ") && !name.starts_with("# of")) name.erase(0, 2);
    const std::string_view unit = header.units_row ? strip_brackets(cells[*header.units_row]) : "";
    const bool takes_unit = !name.empty() && !unit.empty() && !parse_number(unit) &&
                            water::parse_header(name).unit.empty();
    fields.push_back(make_field(name, takes_unit ? unit : ""));
  }
  return fields;
}

}  // namespace thalweg::io
