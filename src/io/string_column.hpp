#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/column.hpp"

namespace thalweg::io {

// A column of strings in one contiguous buffer. Cells at or beyond `size()` are empty.
class StringColumn {
 public:
  std::string_view operator[](std::size_t row) const {
    if (row >= size()) return {};
    const std::uint32_t* offset = &offsets_[first_row_ + row];
    return {bytes_.data() + offset[0], offset[1] - offset[0]};
  }
  std::size_t size() const { return offsets_.size() - first_row_ - 1; }
  // Returns the concatenation of all cells.
  std::string_view concatenated_text() const {
    return {bytes_.data() + offsets_[first_row_], offsets_.back() - offsets_[first_row_]};
  }

  // `row` must be greater than in the previous call.
  [[gnu::always_inline]] void set_cell(std::size_t row, std::string_view cell) {
    if (row > size()) pad(row);
    const std::size_t begin = offsets_.back(), end = begin + cell.size();
    if (end > bytes_.size()) grow(end);
    cell.copy(bytes_.data() + begin, cell.size());
    offsets_.push_back(end);
  }
  void set_cell(std::size_t first_row, const StringColumn& other);
  // Reserves capacity for `factor` times the current size.
  void reserve_scaled(double factor);

  StringColumn gather(std::span<const RowIndex> rows) const;
  // Like `gather`, but in place. `rows` must be ascending. Copies nothing if they are consecutive.
  void keep_rows(std::span<const RowIndex> rows);

  // Returns up to `max_count` non-empty cells, evenly spaced over the column.
  std::vector<std::string_view> sample(std::size_t max_count) const;

 private:
  void pad(std::size_t row_count);
  void grow(std::size_t byte_count);

  std::vector<char> bytes_;  // Has spare bytes after the last offset.
  std::vector<std::uint32_t> offsets_{0};
  std::size_t first_row_ = 0;
};

}  // namespace thalweg::io
