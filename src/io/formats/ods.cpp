#include <fmt/core.h>

#include <algorithm>

#include "io/formats/formats.hpp"
#include "io/formats/number_format.hpp"
#include "io/formats/workbook.hpp"
#include "io/formats/xml.hpp"
#include "io/parse/stored_number.hpp"
#include "water/conversion.hpp"

namespace thalweg::io {
namespace {

// Converts "PT13H05M00S" to "13:05:00".
std::string duration_to_time_of_day(std::string_view duration) {
  std::string time_of_day(duration.substr(duration.find('T') + 1));
  std::ranges::replace_if(
      time_of_day, [](char letter) { return letter == 'H' || letter == 'M'; }, ':');
  std::erase(time_of_day, 'S');
  return time_of_day;
}

// Returns the cell's stored value, as opposed to its displayed text, which may be rounded.
std::string get_stored_value(XmlAttributes cell) {
  const std::string_view type = cell["value-type"];
  if (type == "date") return std::string(cell["date-value"]);
  if (type == "time") return duration_to_time_of_day(cell["time-value"]);
  if (type != "float" && type != "currency" && type != "percentage") return {};
  std::string numeral(cell["value"]);
  const std::optional<double> fraction =
      type == "percentage" ? parse_number(numeral) : std::nullopt;
  if (fraction) numeral = fmt::format("{}", water::round_off_noise(*fraction * 100));
  mark_stored_number(numeral);
  return fraction ? numeral + '%' : numeral;
}

struct CellRun {  // Adjacent equal cells in one row.
  std::size_t begin, end;
  std::string stored_text, displayed_text;

  // Uses the displayed text for a failed formula, which stores 0, and for a number whose format
  // displays a qualifier.
  void resolve_text() {
    const std::string_view text = trim(displayed_text);
    const bool has_failed =
        text.starts_with('#') && text.find_first_not_of('#') != std::string::npos;
    if (stored_text.empty() || has_failed || text.starts_with("Err:") ||
        (parse_number(stored_text) && displays_qualifier(text)))
      stored_text = text;
  }
};

std::size_t get_repeat_count(XmlAttributes attributes, std::string_view name) {
  return std::max<std::size_t>(attributes.get_unsigned(name, 1), 1);
}

class OdsContentReader : public XmlReader {
 public:
  explicit OdsContentReader(Workbook& book) : book_(book) {}

  void on_start_element(std::string_view element, XmlAttributes attributes) override {
    if (skip_depth_ > 0 || is_skipped_element(element)) {
      ++skip_depth_;
    } else if (element == "table") {
      book_.open_sheet(attributes["name"]);
      row_ = 1;
      in_table_ = true;
    } else if (element == "table-row") {
      row_repeat_count_ = get_repeat_count(attributes, "number-rows-repeated");
    } else if (element == "table-cell" || element == "covered-table-cell") {
      open_cell(attributes);
    } else if (element == "p" || element == "s" || element == "line-break" || element == "tab") {
      in_paragraph_ = true;
      on_text(" ");
    }
  }
  void on_end_element(std::string_view element) override {
    if (skip_depth_ > 0) {
      --skip_depth_;
    } else if (element == "p") {
      in_paragraph_ = false;
    } else if (element == "table-row" && in_table_) {
      flush_rows();
    } else if (element == "table") {
      book_.close_sheet();
      in_table_ = false;
    }
  }
  void on_text(std::string_view fragment) override {
    if (in_paragraph_ && skip_depth_ == 0 && !runs_.empty())
      runs_.back().displayed_text += fragment;
  }

 private:
  // Comments and drawings have paragraphs, and links to other files have tables.
  bool is_skipped_element(std::string_view element) const {
    return element == "annotation" || element == "frame" || element == "custom-shape" ||
           element == "shapes" || element == "dde-links" || (element == "table" && in_table_);
  }

  void open_cell(XmlAttributes attributes) {
    const std::size_t column = runs_.empty() ? 0 : runs_.back().end;
    check_count(book_.source, runs_.size() + 1, max_table_columns, "columns");
    runs_.push_back({column, column + get_repeat_count(attributes, "number-columns-repeated"),
                     get_stored_value(attributes)});
    const std::uint32_t spanned_row_count = get_repeat_count(attributes, "number-rows-spanned");
    if (spanned_row_count > 1) book_.merges.push_back({column, row_, row_ + spanned_row_count - 1});
  }

  // A sheet's empty margin can be a million repeats of an empty row, so empty runs are not
  // expanded.
  void flush_rows() {
    constexpr std::size_t tag_bytes_per_cell = 64;  // The XML size of an unrepeated cell.
    for (CellRun& run : runs_) run.resolve_text();
    std::erase_if(runs_, [](const CellRun& run) { return run.stored_text.empty(); });
    for (const CellRun& run : runs_) {
      check_shape(book_.source, row_repeat_count_, run.end);
      const std::size_t copy_count = row_repeat_count_ * (run.end - run.begin) - 1;
      book_.budget.consume(copy_count * (run.stored_text.size() + tag_bytes_per_cell));
    }
    for (std::size_t repeat = 0; !runs_.empty() && repeat < row_repeat_count_; ++repeat) {
      for (const CellRun& run : runs_) {
        for (std::size_t i = run.begin; i < run.end; ++i)
          book_.sheets.back().set_cell(row_ + repeat, i, run.stored_text);
      }
    }
    row_ += row_repeat_count_;
    runs_.clear();
  }

  Workbook& book_;
  std::vector<CellRun> runs_;
  std::uint32_t row_ = 1, row_repeat_count_ = 1;
  int skip_depth_ = 0;  // The nesting depth inside a skipped element.
  bool in_table_ = false, in_paragraph_ = false;
};

}  // namespace

std::vector<CellGrid> read_ods(ZipArchive& archive) {
  Workbook book{archive.source(), archive.budget()};
  OdsContentReader(book).read(archive, "content.xml");
  return std::move(book.sheets);
}

}  // namespace thalweg::io
