// Reads xls sheets. FreeXL, Debian's only library for this, reads a formula as empty and an error
// as 1.
#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "io/formats/formats.hpp"
#include "io/formats/workbook.hpp"
#include "io/formats/xls_book.hpp"

namespace thalweg::io {
namespace {

using enum BiffRecord;

// Decodes an RK number: 30 bits of an integer or a double, optionally multiplied by 100.
double decode_rk_number(std::uint32_t bits) {
  const double value = (bits & 2) != 0 ? static_cast<std::int32_t>(bits) >> 2
                                       : std::bit_cast<double>(std::uint64_t{bits & ~3U} << 32);
  return (bits & 1) != 0 ? value / 100 : value;
}

std::string format_boolean_or_error(bool is_error, bool value) {
  return is_error ? "#N/A" : value ? "TRUE" : "FALSE";
}

class XlsSheetReader {
 public:
  XlsSheetReader(const XlsBook& book, BiffCursor cursor, Workbook& workbook)
      : book_(book), cursor_(cursor), workbook_(workbook) {}

  void read(std::string_view name) {
    CellGrid& grid = workbook_.open_sheet(name);
    int depth = 0;  // A chart is a nested substream with its own cells.
    do {
      const BiffRecord type = cursor_.read_next_record();
      depth += type == start_of_substream ? 1 : type == end_of_substream ? -1 : 0;
      // Many sheets may share the same records.
      workbook_.budget.consume(cursor_.remaining_bytes() + 1);
      if (depth == 1) read_record(type);
    } while (depth > 0);
    for (const auto& [position, text] : cells_)
      grid.set_cell(position.first + 1, position.second, text);
    workbook_.close_sheet();
  }

 private:
  void read_record(BiffRecord type) {
    constexpr BiffRecord cell_record_types[]{
        formula, multiple_rk_numbers, rich_label, shared_label, double_number,
        label,   boolean_or_error,    rk_number};
    if (type == formula_text) store_cell(cursor_.read_string(2));
    if (type == merged_cells) read_merged_ranges();
    if (std::ranges::count(cell_record_types, type) == 0) return;
    position_ = std::pair{cursor_.read_integer(2), std::size_t{0}};
    position_.second = cursor_.read_integer(2);
    store_cell(read_cell_value(type));
    while (type == multiple_rk_numbers && cursor_.remaining_bytes() > 2) {
      ++position_.second;
      store_cell(read_cell_value(type));
    }
  }

  std::string read_cell_value(BiffRecord type) {
    const std::size_t style_index = cursor_.read_integer(2);
    if (type == label || type == rich_label) return cursor_.read_string(2);
    const std::uint64_t bits = cursor_.read_integer(type == boolean_or_error                   ? 2
                                                    : type == formula || type == double_number ? 8
                                                                                               : 4);
    if (type == boolean_or_error) return format_boolean_or_error(bits >> 8 != 0, bits != 0);
    if (type == shared_label) {
      if (bits >= book_.strings.size()) cursor_.throw_corrupt_file();
      return book_.strings[bits];
    }
    if (type == formula && bits >> 48 == 0xffff) {  // Not a number. Text comes in the next record.
      const std::uint8_t result_type = bits;
      return result_type == 1 || result_type == 2
                 ? format_boolean_or_error(result_type == 2, (bits >> 16 & 1) != 0)
                 : "";
    }
    const bool is_rk_number = type == rk_number || type == multiple_rk_numbers;
    return book_.styles.format(is_rk_number ? decode_rk_number(bits) : std::bit_cast<double>(bits),
                               style_index);
  }

  void read_merged_ranges() {
    for (std::size_t count = cursor_.read_integer(2); count > 0; --count) {
      const std::uint32_t first = cursor_.read_integer(2), last = cursor_.read_integer(2);
      workbook_.merges.push_back({cursor_.read_integer(4) & 0xffff, first + 1, last + 1});
    }
  }

  void store_cell(std::string text) {
    workbook_.budget.consume(text.size());
    cells_[position_] = std::move(text);
  }

  const XlsBook& book_;
  BiffCursor cursor_;
  Workbook& workbook_;
  std::pair<std::uint32_t, std::size_t> position_;    // Row and column, 0-based.
  std::map<decltype(position_), std::string> cells_;  // A writer may store them in any order.
};

}  // namespace

std::vector<CellGrid> read_xls(const std::string& source, std::string_view bytes,
                               DecompressionBudget& budget) {
  const std::string stream = read_workbook_stream(bytes);
  BiffCursor globals_cursor(source, stream, 0);
  XlsBook book = read_xls_book(globals_cursor);
  std::ranges::stable_partition(book.sheets, std::logical_not(), &XlsBook::SheetEntry::is_hidden);
  Workbook workbook{source, budget};
  for (const XlsBook::SheetEntry& sheet_entry : book.sheets) {
    if (!sheet_entry.is_worksheet) continue;
    BiffCursor cursor(source, stream, sheet_entry.offset);
    cursor.has_unicode = globals_cursor.has_unicode;
    XlsSheetReader(book, cursor, workbook).read(sheet_entry.name);
  }
  return std::move(workbook.sheets);
}

}  // namespace thalweg::io
