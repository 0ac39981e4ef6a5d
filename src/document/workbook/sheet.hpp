// Sheet: one table of a workbook. Cells are addressed by column name, and a column is created on
// first use, so rows with different columns can share a sheet. Empty columns are not written.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace thalweg::document {

class Sheet {
 public:
  struct Number {
    double value;
    int decimals;  // Displayed decimals; negative for the General format.
  };
  struct Time {
    double seconds;
  };
  struct Cell {
    std::size_t column;
    std::variant<std::string, Number, Time> content;
  };
  struct Row {
    std::vector<Cell> cells;
    bool is_bold;
  };

  // Excel's limits, excluding the header row. Rows and columns beyond them are dropped.
  static constexpr std::size_t max_rows = 1'048'575, max_columns = 16'384;

  // `sheet_name` must have at most 31 characters, and none of []:*?/\.
  Sheet(std::string sheet_name, std::string sheet_caption)
      : name(std::move(sheet_name)), caption(std::move(sheet_caption)) {}

  Sheet& begin_row(bool is_bold = false);
  // Empty text or a NaN leaves the cell blank.
  Sheet& add_text(std::string_view column, std::string_view text);
  Sheet& add_number(std::string_view column, double value, int decimals = 0);
  Sheet& add_time(std::string_view column, double seconds);
  // Freezes the columns created so far, so that they stay visible during horizontal scrolling.
  Sheet& freeze();

  std::string name, caption;
  std::vector<std::string> columns;
  std::size_t frozen_column_count = 0;
  std::vector<Row> rows;
  bool is_truncated = false;  // Reached `max_rows` or `max_columns`.

 private:
  Sheet& add_cell(std::string_view column, bool is_blank, decltype(Cell::content) content);

  std::map<std::string, std::size_t, std::less<>> column_indices_;
  bool is_full_ = false;
};

// Returns the bytes of an xlsx file. They do not depend on the current time, and text is never
// written as a formula.
std::string write_xlsx(const std::vector<Sheet>& sheets);

}  // namespace thalweg::document
