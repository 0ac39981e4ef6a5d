#include <charconv>

#include "base/error.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/workbook.hpp"
#include "io/formats/xlsx_book.hpp"
#include "io/formats/xml.hpp"
#include "io/parse/stored_number.hpp"

namespace thalweg::io {
namespace {

struct CellAddress {
  std::size_t column = 0;  // 1-based.
  std::uint32_t row = 0;
};

// Parses a reference such as "AB12".
CellAddress parse_cell_address(std::string_view text) {
  CellAddress address;
  const char* next = text.begin();
  for (; next != text.end() && *next >= 'A' && address.column <= max_table_columns; ++next) {
    address.column = address.column * 26 + (*next - 'A' + 1);
  }
  std::from_chars(next, text.end(), address.row);
  return address;
}

class XlsxSheetReader : public XmlReader {
 public:
  XlsxSheetReader(const XlsxBook& book, Workbook& workbook)
      : book_(book), workbook_(workbook), grid_(workbook.sheets.back()) {}

  void on_start_element(std::string_view element, XmlAttributes attributes) override {
    if (element == "c") {
      const std::size_t column = parse_cell_address(attributes["r"]).column;
      address_.column = column == 0 ? address_.column + 1 : column;
      type_ = attributes["t"];
      style_ = attributes.get_unsigned("s", 0);
      value_.clear();
      has_formula_ = false;
    } else if (element == "v" || element == "t") {
      in_value_ = !in_phonetic_run_;
    } else if (element == "rPh") {
      in_phonetic_run_ = true;
    } else if (element == "f") {
      has_formula_ = true;
    } else if (element == "row") {
      address_ = {.row =
                      static_cast<std::uint32_t>(attributes.get_unsigned("r", address_.row + 1))};
    } else if (element == "mergeCell") {
      const std::string_view range = attributes["ref"];
      const CellAddress first = parse_cell_address(range),
                        last = parse_cell_address(range.substr(range.find(':') + 1));
      workbook_.merges.push_back({first.column - 1, first.row, last.row});
    }
  }
  void on_end_element(std::string_view element) override {
    in_value_ = false;
    if (element == "rPh") in_phonetic_run_ = false;
    if (element != "c") return;
    if (!value_.empty()) grid_.set_cell(address_.row, address_.column - 1, get_cell_text());
    uncalculated_count += value_.empty() && has_formula_ && type_ != "str" ? 1 : 0;
  }
  void on_text(std::string_view fragment) override {
    if (in_value_) value_ += fragment;
  }

  std::size_t uncalculated_count = 0;

 private:
  std::string_view get_cell_text() {
    if (type_ == "s") return get_shared_string();
    if (type_ == "b") return value_ == "0" ? "FALSE" : "TRUE";
    const bool is_number = type_.empty() || type_ == "n";
    if (!is_number) {
      unescape_ooxml(value_);
    } else if (book_.styles.is_plain(style_)) {
      mark_stored_number(value_);
    } else if (const auto number = parse_number(value_)) {
      value_ = book_.styles.format(*number, style_);
    }
    return value_;
  }

  std::string_view get_shared_string() {
    std::size_t index = book_.strings.size();
    std::from_chars(value_.data(), value_.data() + value_.size(), index);
    if (index >= book_.strings.size()) {
      throw_input_error("{}, row {}: a cell's text is lost. Open the file and save it again.",
                        grid_.source, address_.row);
    }
    workbook_.budget.consume(book_.strings[index].size());
    return book_.strings[index];
  }

  const XlsxBook& book_;
  Workbook& workbook_;
  CellGrid& grid_;
  CellAddress address_;
  std::string type_, value_;
  std::size_t style_ = 0;
  bool in_value_ = false, in_phonetic_run_ = false, has_formula_ = false;
};

}  // namespace

std::vector<CellGrid> read_xlsx(ZipArchive& archive) {
  const XlsxBook book = read_xlsx_book(archive);
  Workbook workbook{archive.source(), archive.budget()};
  for (const auto& [name, member] : book.sheets) {
    CellGrid& grid = workbook.open_sheet(name);
    XlsxSheetReader reader(book, workbook);
    reader.read(archive, member);
    workbook.close_sheet();
    if (reader.uncalculated_count == 0) continue;
    grid.notes.push_back(
        make_diagnostic({"uncalculated_formulas",
                         "Read as empty: {formulas} whose result the file does not hold. Open it "
                         "in a spreadsheet and save it."},
                        {{"formulas", format_count(reader.uncalculated_count, "formula")}}));
  }
  return std::move(workbook.sheets);
}

}  // namespace thalweg::io
