#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "table/column.hpp"

namespace thalweg::table {

// The source of a stacked table's rows, from `first_row` up to the next origin's `first_row`.
struct RowOrigin {
  RowIndex first_row;
  std::string source;
};

// A table with one row per sample and one column per parameter.
struct Table {
  std::string source;    // The file's name, for messages.
  std::string checksum;  // Checksum of the bytes that were read.
  std::vector<Column> columns;
  std::vector<std::uint32_t> file_rows;  // The 1-based row number in the file of each row.
  std::vector<RowOrigin> origins;        // Empty unless several files or sheets were stacked.
  std::vector<Diagnostic> notes;         // Messages about changes and warnings from parsing.

  std::size_t row_count() const { return file_rows.size(); }

  // Looks up `name` case-insensitively among the headers, with or without their units, and then
  // among the aliases. If no column matches, `find_column` returns null and `column` throws
  // InputError. Both throw InputError if `name` is ambiguous.
  const Column* find_column(std::string_view name) const;
  const Column& get_column(std::string_view name) const;
  // Returns the columns named in the comma-separated `list`. A name may itself contain commas.
  std::vector<const Column*> parse_column_list(std::string_view list) const;

  // Removes all rows except `rows`, which must be in ascending order.
  void keep_rows(std::span<const RowIndex> rows);

  // Returns the column of sample times, or null.
  const Column* find_time_column() const;

  // Returns a cell's location for messages: `river.csv, row 214, column "TP (mg/L)"`.
  std::string format_location(RowIndex row, const Column& column) const;
  // Throws InputError if `column` has an unreadable cell.
  void require_readable(const Column& column) const;
};

}  // namespace thalweg::table
