#include "io/formats/xlsx_book.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "io/formats/xml.hpp"

namespace thalweg::io {
namespace {

struct RelationshipReader : XmlReader {
  std::map<std::string, std::string, std::less<>> by_id, by_type;

  void on_start_element(std::string_view element, XmlAttributes attributes) override {
    if (element != "Relationship") return;
    const std::string target(attributes["Target"]);
    const std::string_view type = attributes["Type"];
    by_id[std::string(attributes["Id"])] = by_type[std::string(type.substr(type.rfind('/') + 1))] =
        target.starts_with('/') ? target.substr(1) : "xl/" + target;
  }
};

// Reads the workbook, its styles and its strings, whose elements have no name in common.
struct XlsxBookReader : XmlReader {
  RelationshipReader relationships;
  XlsxBook book;
  std::vector<XlsxBook::SheetEntry> hidden_sheets;

  bool in_cell_styles = false, in_text = false, in_phonetic_run = false;

  void on_start_element(std::string_view element, XmlAttributes attributes) override {
    if (element == "si") book.strings.emplace_back();
    if (element == "t") in_text = !in_phonetic_run && !book.strings.empty();
    if (element == "rPh") in_phonetic_run = true;
    if (element == "cellXfs") in_cell_styles = true;
    if (element == "workbookPr") {
      book.styles.uses_1904_epoch |=
          attributes["date1904"] == "1" || attributes["date1904"] == "true";
    } else if (element == "sheet" && !attributes["id"].empty()) {     // A macro module has none.
      const bool is_hidden = attributes["state"].ends_with("idden");  // Or "veryHidden".
      (is_hidden ? hidden_sheets : book.sheets)
          .push_back({std::string(attributes["name"]),
                      relationships.by_id[std::string(attributes["id"])]});
    } else if (element == "numFmt") {
      book.styles.add_format(attributes.get_unsigned("numFmtId", 0), attributes["formatCode"]);
    } else if (element == "xf" && in_cell_styles) {
      book.styles.add_style(attributes.get_unsigned("numFmtId", 0));
    }
  }
  void on_end_element(std::string_view element) override {
    in_text = false;
    if (element == "si") unescape_ooxml(book.strings.back());
    if (element == "rPh") in_phonetic_run = false;
    if (element == "cellXfs") in_cell_styles = false;
  }
  void on_text(std::string_view fragment) override {
    if (in_text) book.strings.back() += fragment;
  }
};

}  // namespace

XlsxBook read_xlsx_book(ZipArchive& archive) {
  XlsxBookReader reader;
  reader.relationships.read(archive, "xl/_rels/workbook.xml.rels");
  reader.read(archive, "xl/workbook.xml");
  for (const char* type : {"styles", "sharedStrings"}) {
    const std::string& member = reader.relationships.by_type[type];
    if (archive.has_member(member)) reader.read(archive, member);
  }
  std::ranges::move(reader.hidden_sheets, std::back_inserter(reader.book.sheets));
  return std::move(reader.book);
}

void unescape_ooxml(std::string& text) {
  constexpr std::size_t escape_length = 7;
  std::string unescaped;
  std::size_t consumed = 0;
  for (std::size_t index = 0; (index = text.find("_x00", index)) != std::string::npos; ++index) {
    if (index < consumed || index + escape_length > text.size() ||
        text[index + escape_length - 1] != '_')
      continue;
    signed char code = 0;
    const char* end = &text[index + escape_length - 1];
    if (std::from_chars(end - 2, end, code, 16).ptr != end || code <= 0) continue;
    unescaped.append(text, consumed, index - consumed) += static_cast<char>(code);
    consumed = index + escape_length;
  }
  if (consumed > 0) text = unescaped.append(text, consumed);
}

}  // namespace thalweg::io
