#include "io/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::io {

Field make_field(std::string_view name, std::string_view unit) {
  if (water::is_unitless(unit)) return {.header = std::string(name)};
  return {.header = fmt::format("{} ({})", name, unit), .unit = std::string(unit)};
}

Field* TextTable::find_field(std::string_view header) {
  const auto match =
      std::ranges::find(fields, water::make_lookup_key(header),
                        [](const Field& field) { return water::make_lookup_key(field.header); });
  return match == fields.end() ? nullptr : &*match;
}

void TextTable::keep_rows(std::span<const RowIndex> row_indices) {
  parallel_for_isolated(fields.size(),
                        [&](std::size_t i) { fields[i].cells.keep_rows(row_indices); });
  for (std::size_t i = 0; i < row_indices.size(); ++i) file_rows[i] = file_rows[row_indices[i]];
  file_rows.resize(row_indices.size());
}

}  // namespace thalweg::io
