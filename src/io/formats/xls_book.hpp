#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/formats/biff.hpp"
#include "io/formats/number_styles.hpp"

namespace thalweg::io {

// The workbook-level data of an xls file.
struct XlsBook {
  struct SheetEntry {
    std::size_t offset;
    bool is_hidden, is_worksheet;
    std::string name;
  };
  std::vector<SheetEntry> sheets;
  std::vector<std::string> strings;
  NumberStyles styles;
};

// `cursor` must be at the start of the stream. Sets `cursor.has_unicode`.
XlsBook read_xls_book(BiffCursor& cursor);

}  // namespace thalweg::io
