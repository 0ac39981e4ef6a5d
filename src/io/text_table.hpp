// A table after layout detection: named fields and data rows, with the cells still unparsed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "io/columns/missing_codes.hpp"
#include "io/string_column.hpp"
#include "table/column.hpp"

namespace thalweg::io {

struct Field {
  std::string header;
  StringColumn cells;
  std::string unit;  // Set if the unit has a source other than the header text.
  std::vector<std::string> aliases;
  std::optional<table::ColumnRole> role;  // Set if an agency's format fixes the role.
};

// Returns a field with the header "NAME (UNIT)".
Field make_field(std::string_view name, std::string_view unit);

struct TextTable {
  std::string source;
  bool is_workbook = false;
  std::vector<Field> fields;
  std::vector<std::uint32_t> file_rows;
  std::vector<std::string> comments;  // The lines above the header that begin with "#".
  std::vector<Diagnostic> notes;
  bool has_all_rows = true;  // False for a batch of rows from a live feed.
  CodeEvidence code_evidence = CodeEvidence::column;

  std::size_t row_count() const { return file_rows.size(); }
  // Returns the field that matches `header`, ignoring case and punctuation, or null.
  Field* find_field(std::string_view header);
  // Keeps only `row_indices`, which must be ascending.
  void keep_rows(std::span<const RowIndex> row_indices);
};

}  // namespace thalweg::io
