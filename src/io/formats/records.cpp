#include "io/formats/records.hpp"

#include <csv.h>

#include <array>
#include <bit>
#include <exception>
#include <memory>

namespace thalweg::io {
namespace {

constexpr unsigned char strict_csv_options = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

struct RecordCollector {
  ParsedRecords records;
  bool skips_empty_cells;
  std::uint32_t column = 0;
  int last_terminator = 0;
  std::exception_ptr pending_exception;  // Exceptions must not unwind through libcsv (C).

  void add_cell(std::string_view cell) { records.grid.set_cell(records.count + 1, column++, cell); }

  void end_record(int terminator) {
    const bool completes_crlf = column == 0 && terminator == '\n' && last_terminator == '\r';
    last_terminator = terminator;
    if (completes_crlf) return;
    ++records.count;
    std::vector<RowInfo>& lines = records.grid.row_info;
    if (!lines.empty() && lines.back().file_row == records.count) lines.back().width = column;
    column = 0;
  }
};

void on_cell(void* cell, std::size_t size, void* user_data) {
  auto& collector = *static_cast<RecordCollector*>(user_data);
  if (collector.pending_exception || (size == 0 && collector.skips_empty_cells)) return;
  try {
    collector.add_cell({static_cast<char*>(cell), size});
  } catch (...) {
    collector.pending_exception = std::current_exception();
  }
}

void on_record(int terminator, void* collector) {
  static_cast<RecordCollector*>(collector)->end_record(terminator);
}

void parse_with_libcsv(std::string_view text, char separator, RecordCollector& collector) {
  csv_parser parser;
  csv_init(&parser, strict_csv_options);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> cleanup_guard(&parser, csv_free);
  csv_set_delim(&parser, separator);
  const auto parse = [&](std::size_t size, unsigned char options) {
    csv_set_opts(&parser, options);
    text.remove_prefix(csv_parse(&parser, text.data(), size, on_cell, on_record, &collector));
  };
  parse(text.size(), strict_csv_options);
  while (!text.empty() && parser.quoted == 0) {
    parse(1,
          strict_csv_options & ~CSV_STRICT);  // Allows a quote in an unquoted cell: 6" well.
    parse(text.size(), strict_csv_options);
  }
  collector.records.is_valid =
      text.empty() && csv_fini(&parser, on_cell, on_record, &collector) == 0;
  if (collector.pending_exception) std::rethrow_exception(collector.pending_exception);
}

constexpr std::size_t block_size = 64;

// Returns a mask with a bit set for each byte of `block` that ends a cell. The first loop
// vectorises.
std::uint64_t find_cell_end_mask(const char* block, char separator) {
  static_assert(std::endian::native == std::endian::little);
  std::array<std::uint8_t, block_size> ends;
  for (std::size_t i = 0; i < block_size; ++i)
    ends[i] = (block[i] == separator) | (block[i] == '\n') | (block[i] == '\r');
  std::uint64_t bits = 0;
  for (const std::uint64_t packed_bytes : std::bit_cast<std::array<std::uint64_t, 8>>(ends)) {
    // Packs 8 bytes to 8 bits.
    bits = bits >> 8 | (packed_bytes * 0x0102040810204080 & 0xff00000000000000);
  }
  return bits;
}

// Splits `text`, which has no quotation marks, several times faster than libcsv. Returns the
// unprocessed tail, which starts at a cell boundary.
std::string_view split_unquoted(std::string_view text, char separator, RecordCollector& collector) {
  const char* cell = text.begin();
  for (const char* block = cell; text.end() - block >= std::ptrdiff_t{block_size};
       block += block_size) {
    for (std::uint64_t ends = find_cell_end_mask(block, separator); ends != 0; ends &= ends - 1) {
      const char* end = block + std::countr_zero(ends);
      const bool is_blank_line =
          collector.column == 0 && *end != separator && trim({cell, end}).empty();
      if (!is_blank_line) collector.add_cell({cell, end});
      if (*end != separator) collector.end_record(*end);
      cell = end + 1;
    }
  }
  if (collector.column == 0) return {cell, text.end()};
  // libcsv resumes in mid-record. It is given the preceding separator, which yields an extra empty
  // cell.
  --collector.column;
  return {cell - 1, text.end()};
}

}  // namespace

ParsedRecords parse_records(const std::string& source, std::string_view text, char separator) {
  RecordCollector collector{.records = {.grid = {.source = source}},
                            .skips_empty_cells = separator == ' '};
  if (separator != ' ' && !text.contains('"')) text = split_unquoted(text, separator, collector);
  parse_with_libcsv(text, separator, collector);
  return std::move(collector.records);
}

}  // namespace thalweg::io
