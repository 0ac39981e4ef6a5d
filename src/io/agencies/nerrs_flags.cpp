// The National Estuarine Research Reserve System flags each parameter X in a column F_X, with cells
// such as "<-4> [SBL] (CHB)". Its Centralized Data Management Office defines the number: -5 outside
// the high sensor range, -4 outside the low one (for nutrients, below detection), -3 rejected.
#include <algorithm>

#include "base/text.hpp"
#include "io/agencies/agencies.hpp"

namespace thalweg::io {
namespace {

bool is_nerrs_flag(std::string_view cell) {
  const std::size_t end = cell.find('>');
  return cell.starts_with('<') && end != std::string_view::npos &&
         parse_number(cell.substr(1, end - 1));
}

}  // namespace

void convert_nerrs_flags(TextTable& sheet) {
  for (Field& field : sheet.fields) {
    if (!field.header.starts_with("F_") ||
        std::ranges::none_of(field.cells.sample(16), is_nerrs_flag))
      continue;
    StringColumn qualifiers;
    for (std::size_t row = 0; row < field.cells.size(); ++row) {
      const std::string_view code = field.cells[row].substr(0, 4);
      qualifiers.set_cell(row, code == "<-5>"   ? ">"
                               : code == "<-4>" ? "<"
                               : code == "<-3>" ? "R"
                                                : "");
    }
    field.role = table::ColumnRole::code;
    if (!qualifiers.concatenated_text().empty())
      field = {field.header.substr(2) + " flag", std::move(qualifiers)};
  }
}

}  // namespace thalweg::io
