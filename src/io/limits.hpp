// Size limits for input tables. Each is far above what a monitoring programme produces.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace thalweg::io {

inline constexpr std::size_t max_table_columns = 16'384, max_table_cells = 250'000'000;
inline constexpr std::size_t max_sheet_count = 10'000;      // Also limits the tables in a zip.
inline constexpr std::size_t max_units_per_parameter = 50;  // Applies to long tables.
inline constexpr std::size_t max_xml_depth = 100, max_xml_tag_bytes = 1 << 20;
inline constexpr std::size_t max_json_depth = 100;

// These throw InputError if a limit is exceeded.
void check_shape(std::string_view source, std::size_t row_count, std::size_t column_count);
void check_count(std::string_view source, std::size_t count, std::size_t max_count,
                 std::string_view item_name);

// Limits the bytes that a file expands to, by decompression or by repeating one string in many
// cells.
class DecompressionBudget {
 public:
  DecompressionBudget(std::string source, std::size_t compressed_bytes);

  // Throws InputError if `byte_count` more bytes would exceed the budget.
  void require_available(std::size_t byte_count) const;
  void consume(std::size_t byte_count);

 private:
  std::string source_;
  std::size_t max_bytes_, used_bytes_ = 0;
};

}  // namespace thalweg::io
