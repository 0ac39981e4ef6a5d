// BIFF: the binary form of an xls workbook (MS-XLS), a series of records that each have a type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace thalweg::io {

enum class BiffRecord : std::uint16_t {
  formula = 0x06,
  end_of_substream = 0x0a,
  date_system = 0x22,
  password = 0x2f,
  continuation = 0x3c,
  sheet_name = 0x85,
  multiple_rk_numbers = 0xbd,
  rich_label = 0xd6,
  style = 0xe0,
  merged_cells = 0xe5,
  shared_strings = 0xfc,
  shared_label = 0xfd,
  double_number = 0x203,
  label = 0x204,
  boolean_or_error = 0x205,
  formula_text = 0x207,
  rk_number = 0x27e,
  number_format = 0x41e,
  start_of_substream = 0x809,
};

// Returns the BIFF stream from the compound `file`, or an empty string if it has none.
std::string read_workbook_stream(std::string_view file);

// Reads records sequentially. Throws InputError on a read past the end of a record.
class BiffCursor {
 public:
  BiffCursor(std::string_view source, std::string_view stream, std::size_t offset);

  // Advances to the next record, and returns its type.
  BiffRecord read_next_record();
  std::size_t remaining_bytes() const { return record_.size(); }

  // Reads a little-endian integer of `byte_count` bytes, at most 8.
  std::uint64_t read_integer(std::size_t byte_count);
  void skip(std::size_t byte_count);
  // Reads a string with a length prefix of `length_bytes` bytes, and returns it as UTF-8.
  std::string read_string(std::size_t length_bytes);

  [[noreturn]] void throw_corrupt_file() const;

  bool has_unicode = true;  // Excel 95 has only Western text.

 private:
  // Moves to the next continuation record if the current record is exhausted. A long record may be
  // split at any byte.
  void advance_if_exhausted();

  std::string_view source_, remaining_stream_, record_;
};

}  // namespace thalweg::io
