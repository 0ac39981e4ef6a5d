#include "io/string_column.hpp"

#include <algorithm>

#include "base/subsample.hpp"
#include "platform/memory.hpp"

namespace thalweg::io {

void StringColumn::pad(std::size_t row_count) {
  offsets_.resize(first_row_ + row_count + 1, offsets_.back());
}

void StringColumn::grow(std::size_t byte_count) { bytes_.resize(2 * byte_count); }

void StringColumn::set_cell(std::size_t first_row, const StringColumn& other) {
  pad(first_row);
  bytes_.resize(offsets_.back());
  const std::uint32_t shift = bytes_.size() - other.offsets_[other.first_row_];
  const auto appended = offsets_.insert(
      offsets_.end(), other.offsets_.begin() + other.first_row_ + 1, other.offsets_.end());
  std::for_each(appended, offsets_.end(), [shift](std::uint32_t& offset) { offset += shift; });
  const std::string_view other_text = other.concatenated_text();
  bytes_.insert(bytes_.end(), other_text.begin(), other_text.end());
}

void StringColumn::reserve_scaled(double factor) {
  platform::reserve_with_huge_pages(bytes_, static_cast<std::size_t>(factor * bytes_.size()));
  platform::reserve_with_huge_pages(offsets_, static_cast<std::size_t>(factor * offsets_.size()));
}

StringColumn StringColumn::gather(std::span<const RowIndex> rows) const {
  StringColumn gathered;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const std::string_view cell = (*this)[rows[i]]; !cell.empty()) gathered.set_cell(i, cell);
  }
  return gathered;
}

void StringColumn::keep_rows(std::span<const RowIndex> rows) {
  if (rows.empty() || rows.back() - rows.front() + 1 != rows.size()) {
    *this = gather(rows);
    return;
  }
  const std::size_t end = std::min<std::size_t>(rows.back() + 1, size());
  offsets_.resize(first_row_ + end + 1);
  first_row_ += std::min<std::size_t>(rows.front(), end);
}

std::vector<std::string_view> StringColumn::sample(std::size_t max_count) const {
  std::vector<std::string_view> cells;
  for (std::size_t next_row = 0; const std::size_t start : subsample(size(), max_count)) {
    next_row = std::max(next_row, start);
    while (next_row < size() && (*this)[next_row].empty()) ++next_row;
    if (next_row < size()) cells.push_back((*this)[next_row++]);
  }
  return cells;
}

}  // namespace thalweg::io
