#include "io/limits.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace thalweg::io {

constexpr std::size_t max_compression_ratio = 200, min_budget_bytes = std::size_t{64} << 20;

void check_shape(std::string_view source, std::size_t row_count, std::size_t column_count) {
  if (column_count <= max_table_columns && row_count * column_count <= max_table_cells) return;
  throw_input_error(
      "{} is past the limit of {} columns or {} million cells. Keep only what you need of it.",
      source, max_table_columns, max_table_cells / 1'000'000);
}

void check_count(std::string_view source, std::size_t count, std::size_t max_count,
                 std::string_view item_name) {
  if (count <= max_count) return;
  throw_input_error("{} is past the limit of {} {}. Keep only what you need of it.", source,
                    max_count, item_name);
}

DecompressionBudget::DecompressionBudget(std::string source, std::size_t compressed_bytes)
    : source_(std::move(source)),
      max_bytes_(std::clamp(compressed_bytes * max_compression_ratio, min_budget_bytes,
                            max_input_file_bytes)) {}

void DecompressionBudget::require_available(std::size_t byte_count) const {
  if (byte_count <= max_bytes_ - used_bytes_) return;
  throw_input_error(
      "{} expands past the limit of {} MB for a file of its size. If it is sound, unpack it or "
      "save it as CSV, in parts of at most {} MB.",
      source_, max_bytes_ >> 20, max_input_file_bytes >> 20);
}

void DecompressionBudget::consume(std::size_t byte_count) {
  require_available(byte_count);
  used_bytes_ += byte_count;
}

}  // namespace thalweg::io
