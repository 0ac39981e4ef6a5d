// Groups the rows of a long table by the text of their cells, before any column is parsed.
#pragma once

#include <cstddef>
#include <vector>

#include "io/long_format/layout.hpp"

namespace thalweg::io {

// One hash per row. Rows that agree in every field passed to `refine` have equal hashes.
class RowKeys {
 public:
  explicit RowKeys(std::size_t row_count) : hashes_(row_count) {}

  // Returns the keys that also distinguish the cells of `field`.
  RowKeys refine(const Field& field) const;
  std::size_t count_groups() const;
  // Returns whether `field` is constant within each group.
  bool determines(const Field& field) const {
    return refine(field).count_groups() == count_groups();
  }

 private:
  std::vector<std::size_t> hashes_;
};

// Returns the keys of the fields other than `label` that state a row's time, station and depth.
RowKeys make_sample_keys(const TextTable& sheet, const LongLayout& layout, const Field& label);

}  // namespace thalweg::io
