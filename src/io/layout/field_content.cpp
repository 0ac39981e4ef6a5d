#include "io/layout/field_content.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "io/columns/role.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/numeral.hpp"
#include "io/parse/result.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::io {

table::ColumnRole get_header_role(const Field& field) {
  return infer_role_from_header({.header = field.header, .name = field.header});
}

bool is_unit_word(std::string_view word) {
  static const water::KeywordSet words(
      "unit, units, uom, unidad, unidades, unidade, unité, unità, Einheit, eenheid, enhet, enhed");
  return words.contains(word);
}

bool contains_units(const Field& field) {
  const std::vector<std::string_view> cells = field.cells.sample(40);
  const auto is_unit = [](std::string_view cell) {
    return cell == "%" ||
           (cell.size() > 1 && !is_digit(cell[0]) && cell[0] != '-' && water::parse_unit(cell));
  };
  return 2 * std::ranges::count_if(cells, is_unit) > std::ssize(cells);
}

bool contains_measurements(const Field& field) {
  return get_dominant_cell_type(field.cells) == CellType::number &&
         get_header_role(field) == table::ColumnRole::measurement && !is_depth_header(field.header);
}

std::set<std::string_view> find_distinct_cells(const Field& field, std::size_t row_count,
                                               std::size_t max_count) {
  std::set<std::string_view> cells;
  for (RowIndex row = 0; row < row_count; ++row) {
    cells.insert(field.cells[row]);
    if (cells.size() > max_count) return {};
  }
  if (std::erase_if(cells, is_null_token) > 0) cells.emplace("");
  return cells;
}

}  // namespace thalweg::io
