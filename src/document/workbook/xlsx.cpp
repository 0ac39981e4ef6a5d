#include <fmt/core.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>

#include "document/workbook/cell_text.hpp"
#include "document/workbook/sheet.hpp"
#include "platform/memory_file.hpp"

namespace thalweg::document {
namespace {

constexpr double day_seconds = 86'400, days_from_1900_to_1970 = 25'569;
constexpr double min_column_width = 9, max_column_width = 90;

void check_xlsx_error(lxw_error error) {
  if (error != LXW_NO_ERROR)
    throw std::runtime_error(fmt::format("cannot write the workbook: {}", lxw_strerror(error)));
}

// A cell's number format and display width.
struct CellStyle {
  std::string pattern;
  double width;

  bool is_text() const { return pattern == "@"; }
};

// The indent separates text from a right-aligned number in the previous column.
void set_alignment(lxw_format* format, bool is_text) {
  format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
  format_set_align(format, is_text ? LXW_ALIGN_LEFT : LXW_ALIGN_RIGHT);
  if (is_text) format_set_indent(format, 1);
}

CellStyle get_cell_style(const std::string& text) { return {"@", estimate_text_width(text)}; }

CellStyle get_cell_style(Sheet::Time time) {
  return std::fmod(time.seconds, day_seconds) == 0 ? CellStyle{"yyyy-mm-dd", 10}
                                                   : CellStyle{"yyyy-mm-dd hh:mm", 16};
}

CellStyle get_cell_style(Sheet::Number number) {
  const double magnitude = std::abs(number.value);
  if (number.decimals < 0 || magnitude >= 1e12) return {"General", 10};
  return {number.decimals == 0 ? "0" : "0." + std::string(number.decimals, '0'),
          std::log10(std::max(magnitude, 1.0)) + 3 + number.decimals};
}

// Returns the row height in points. Some spreadsheets do not auto-fit rows to wrapped text on
// opening.
double compute_row_height(const CellStyle& style) {
  constexpr double line_height = 15, max_height = 409;
  return std::min(line_height * std::ceil(1.1 * style.width / max_column_width), max_height);
}

// A column's width, and its index after empty columns are removed.
struct ColumnLayout {
  bool is_used = false, has_text = false;
  lxw_col_t output_index = 0;
  double width = min_column_width;
};

class Workbook {
 public:
  explicit Workbook(const std::string& path) : workbook_(workbook_new(path.c_str())) {
    if (!workbook_) throw std::bad_alloc();
    // A fixed creation date keeps the output deterministic; the library's default is the current
    // time.
    lxw_doc_properties properties{.created = 946'684'800};
    check_xlsx_error(workbook_set_properties(workbook_.get(), &properties));
  }

  void add(const Sheet& sheet) {
    worksheet_ = workbook_add_worksheet(workbook_.get(), sheet.name.c_str());
    if (worksheet_ == nullptr) throw std::invalid_argument("no sheet can be named " + sheet.name);
    std::vector<ColumnLayout> columns(sheet.columns.size());
    for (const Sheet::Row& row : sheet.rows) {
      for (const Sheet::Cell& cell : row.cells) columns[cell.column].is_used = true;
    }
    lxw_col_t used_count = 0;
    for (ColumnLayout& column : columns)
      column.output_index = column.is_used ? used_count++ : used_count;
    for (lxw_row_t row = 0; row < sheet.rows.size(); ++row) add(sheet.rows[row], row + 1, columns);
    for (std::size_t i = 0; i < columns.size(); ++i) add_header(sheet.columns[i], columns[i]);
    const bool has_scrolling_columns = sheet.frozen_column_count < columns.size();
    worksheet_freeze_panes(
        worksheet_, 1, has_scrolling_columns ? columns[sheet.frozen_column_count].output_index : 0);
    check_xlsx_error(worksheet_set_row(worksheet_, 0, 32, nullptr));
    if (sheet.frozen_column_count > 0)
      check_xlsx_error(worksheet_autofilter(worksheet_, 0, 0, sheet.rows.size(), used_count - 1));
  }

  void close() { check_xlsx_error(workbook_close(workbook_.release())); }

 private:
  void add(const Sheet::Row& row, lxw_row_t row_index, std::vector<ColumnLayout>& columns) {
    for (const Sheet::Cell& cell : row.cells) {
      ColumnLayout& column = columns[cell.column];
      const auto write_cell = [&](const auto& content) {
        const CellStyle style = get_cell_style(content);
        column.width = std::max(column.width, style.width + 3);
        column.has_text |= style.is_text();
        if (style.width > max_column_width)
          check_xlsx_error(
              worksheet_set_row(worksheet_, row_index, compute_row_height(style), nullptr));
        check_xlsx_error(
            write(row_index, column.output_index, content, get_format(style, row.is_bold)));
      };
      std::visit(write_cell, cell.content);
    }
  }

  void add_header(const std::string& title, const ColumnLayout& column) {
    if (!column.is_used) return;
    lxw_format*& format = formats_[column.has_text ? "left header" : "right header"];
    if (format == nullptr) {
      format = workbook_add_format(workbook_.get());
      format_set_bold(format);
      format_set_text_wrap(format);
      format_set_bottom(format, LXW_BORDER_THIN);
      format_set_bg_color(format, 0xE3E7EB);
      set_alignment(format, column.has_text);
    }
    check_xlsx_error(write(0, column.output_index, title, format));
    // A header wraps onto two lines at word boundaries, and needs space for the filter button.
    const double width = std::max(column.width, estimate_text_width(title) * 0.7 + 4);
    check_xlsx_error(worksheet_set_column(worksheet_, column.output_index, column.output_index,
                                          std::min(width, max_column_width), nullptr));
  }

  lxw_format* get_format(const CellStyle& style, bool is_bold) {
    const bool is_long = style.width > max_column_width;
    lxw_format*& format = formats_[style.pattern + (is_bold ? "b" : "") + (is_long ? "l" : "")];
    if (format == nullptr) {
      format = workbook_add_format(workbook_.get());
      format_set_num_format(format, style.pattern.c_str());
      set_alignment(format, style.is_text());
      if (is_bold) format_set_bold(format);
      if (is_long) format_set_text_wrap(format);
    }
    return format;
  }

  lxw_error write(lxw_row_t row, lxw_col_t column, const std::string& text, lxw_format* format) {
    return worksheet_write_string(worksheet_, row, column, sanitize_cell_text(text).c_str(),
                                  format);
  }
  lxw_error write(lxw_row_t row, lxw_col_t column, Sheet::Number number, lxw_format* format) {
    return worksheet_write_number(worksheet_, row, column, number.value, format);
  }
  lxw_error write(lxw_row_t row, lxw_col_t column, Sheet::Time time, lxw_format* format) {
    return write(row, column, Sheet::Number{time.seconds / day_seconds + days_from_1900_to_1970},
                 format);
  }

  std::unique_ptr<lxw_workbook, decltype([](lxw_workbook* book) { lxw_workbook_free(book); })>
      workbook_;
  lxw_worksheet* worksheet_ = nullptr;
  std::map<std::string, lxw_format*> formats_;
};

}  // namespace

std::string write_xlsx(const std::vector<Sheet>& sheets) {
  // The library writes only to a path, so the path of an in-memory file is passed.
  const platform::MemoryFile file;
  Workbook workbook(file.get_path());
  for (const Sheet& sheet : sheets) workbook.add(sheet);
  workbook.close();
  return file.read_all();
}

}  // namespace thalweg::document
