#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace thalweg {

// Builds RFC 4180 text, one cell at a time.
class CsvWriter {
 public:
  // Prepends an apostrophe if a spreadsheet would evaluate `cell` as a formula.
  CsvWriter& write_text(std::string_view cell);
  CsvWriter& write_texts(std::initializer_list<std::string_view> cells);
  // Writes the shortest representation that round-trips. NaN is written as an empty cell.
  CsvWriter& write_number(double cell);
  CsvWriter& write_integer(std::size_t cell);
  // Appends `csv_text`, the output of another CsvWriter, without escaping it.
  CsvWriter& write_raw_cells(std::string_view csv_text);
  void end_row();
  // Appends the complete rows that `write_row` produces for each index in [0, row_count), in index
  // order. Blocks of `block_size` indices are formatted in parallel.
  void write_rows(std::size_t row_count, std::size_t block_size,
                  const std::function<void(CsvWriter&, std::size_t)>& write_row);

  std::string release() { return std::move(bytes_); }

 private:
  void begin_cell();

  std::string bytes_;
  bool is_row_started_ = false;
};

}  // namespace thalweg
