#pragma once

#include "monitor/input_schema.hpp"
#include "table/table.hpp"

namespace thalweg::monitor {

// A buffer of the earlier rows that lag and window features still need.
class RowHistory {
 public:
  static constexpr std::size_t max_row_count = 500'000;

  // Stores references to `models` and `schema`.
  RowHistory(std::span<const pipeline::Model> models, const InputSchema& schema)
      : models_(models), schema_(schema) {}

  // Returns `samples` with their temporal features, computed as if they followed the appended rows.
  table::Table compute_temporal_features(const table::Table& samples) const;
  void append(const table::Table& samples);

 private:
  std::vector<RowIndex> find_rows_to_keep() const;

  std::span<const pipeline::Model> models_;
  const InputSchema& schema_;
  table::Table history_;
  std::size_t row_count_after_trim_ = 0;
};

}  // namespace thalweg::monitor
