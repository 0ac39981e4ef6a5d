#pragma once

#include <string>
#include <vector>

#include "io/formats/archive.hpp"
#include "io/formats/number_styles.hpp"

namespace thalweg::io {

// The workbook-level data of an xlsx file.
struct XlsxBook {
  struct SheetEntry {
    std::string name, member;
  };
  std::vector<SheetEntry> sheets;  // Visible sheets first.
  std::vector<std::string> strings;
  NumberStyles styles;
};

XlsxBook read_xlsx_book(ZipArchive& archive);

// Restores the characters that XML cannot hold: Excel writes a carriage return as "_x000D_".
void unescape_ooxml(std::string& text);

}  // namespace thalweg::io
