// Infers the type of each text field, and parses it into a column of numbers, times or labels.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "io/columns/missing_codes.hpp"
#include "io/options.hpp"
#include "io/parse/date.hpp"
#include "io/parse/numeral.hpp"
#include "io/text_table.hpp"
#include "io/token_counter.hpp"
#include "table/table.hpp"

namespace thalweg::io {

// Counts and notes on how cells were parsed, for reporting to the user.
struct ParseDiagnostics {
  TokenCounter missing, not_detected;
  std::vector<Diagnostic> notes;

  void add(const ParseDiagnostics& other);
  void report(std::vector<Diagnostic>& output_notes) const;
};

// Returns a column with the field's header, name and unit, and no rows.
table::Column make_column(const Field& field);

// Information about a date column from outside its own cells.
struct DateContext {
  bool is_required = false;  // If not, dates whose order is ambiguous stay text.
  std::optional<DateOrder> inferred_order;
};

struct ColumnParser {
  const ReadOptions& options;
  std::string_view source;
  std::span<const std::uint32_t> file_rows;
  NumberFormat number_format;  // The sheet's default.
  bool has_all_rows = true;
  CodeEvidence code_evidence = CodeEvidence::column;

  table::Column parse_field(const Field& field, ParseDiagnostics& diagnostics) const;

  // These three fill `column`, whose header must already be set.
  void parse_numbers(const StringColumn& cells, table::Column& column,
                     ParseDiagnostics& diagnostics) const;
  // Returns each row's offset from UTC, or an empty vector if no cell states one.
  std::vector<double> parse_times(const StringColumn& cells, const DateContext& context,
                                  table::Column& column, ParseDiagnostics& diagnostics) const;
  void parse_labels(const StringColumn& cells, table::Column& column,
                    ParseDiagnostics& diagnostics) const;

  // Returns whether --missing lists `cell`.
  bool is_declared_missing(std::string_view cell) const;
  std::string format_location(RowIndex row, const table::Column& column) const;
};

// Returns a parser that references `sheet` and `options`, which must outlive it.
ColumnParser make_column_parser(const TextTable& sheet, const ReadOptions& options);

// Returns a table with one column per field, except that the sample time's fields are merged into
// one.
table::Table parse_fields(TextTable sheet, const ReadOptions& options,
                          ParseDiagnostics& diagnostics);

}  // namespace thalweg::io
