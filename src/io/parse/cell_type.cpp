#include "io/parse/cell_type.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/parse/date.hpp"
#include "io/parse/result.hpp"
#include "io/parse/time_of_day.hpp"

namespace thalweg::io {

CellType classify_cell(std::string_view cell) {
  constexpr std::size_t max_value_length = 64;
  if (cell.empty()) return CellType::missing;
  if (cell.size() > max_value_length) return CellType::word;
  if (detect_separators(cell) && parse_numeral(cell, {})) return CellType::number;
  if (const std::optional<ParsedDate> date = parse_date(cell)) {
    if (date->to_time(DateOrder::dmy) || date->to_time(DateOrder::mdy) ||
        date->to_time(DateOrder::ymd))
      return CellType::date;
  }
  if (parse_time_of_day(cell)) return CellType::time_of_day;
  const std::optional<ParsedResult> result = parse_result(cell, {});
  if (!result) return CellType::word;
  return result->measurement.is_missing() ? CellType::missing : CellType::number;
}

CellType get_dominant_cell_type(const StringColumn& cells) {
  std::array<int, 5> counts{};
  for (const std::string_view cell : cells.sample(32))
    ++counts[std::to_underlying(classify_cell(cell))];
  counts[std::to_underlying(CellType::missing)] = 0;
  return static_cast<CellType>(std::ranges::max_element(counts) - counts.begin());
}

}  // namespace thalweg::io
