#include "io/long_format/row_keys.hpp"

#include <bit>
#include <functional>
#include <unordered_set>

#include "io/columns/sample_time.hpp"
#include "io/layout/field_content.hpp"
#include "io/parse/cell_type.hpp"

namespace thalweg::io {

RowKeys RowKeys::refine(const Field& field) const {
  RowKeys refined = *this;
  for (std::size_t row = 0; row < hashes_.size(); ++row) {
    refined.hashes_[row] = std::rotl(hashes_[row], 24) * 0x9e3779b97f4a7c15 +
                           std::hash<std::string_view>{}(field.cells[row]);
  }
  return refined;
}

std::size_t RowKeys::count_groups() const {
  return std::unordered_set<std::size_t>(hashes_.begin(), hashes_.end()).size();
}

RowKeys make_sample_keys(const TextTable& sheet, const LongLayout& layout, const Field& label) {
  RowKeys keys(sheet.row_count());
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    const Field& field = sheet.fields[i];
    const LongRole role = layout.find_role(i).value_or(LongRole::other);
    if (&field == &label || role < LongRole::station || is_non_sampling_header(field.header))
      continue;
    const table::ColumnRole header_role = get_header_role(field);
    if (role != LongRole::other || header_role == table::ColumnRole::station ||
        header_role == table::ColumnRole::time ||
        get_dominant_cell_type(field.cells) == CellType::date)
      keys = keys.refine(field);
  }
  return keys;
}

}  // namespace thalweg::io
