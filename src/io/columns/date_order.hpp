// Infers the order of day and month where the format of a date column is ambiguous.
#pragma once

#include <optional>
#include <span>

#include "io/columns/column_parser.hpp"

namespace thalweg::io {

// Returns the order of `dates` that agrees with the month column of `sheet`, makes a logger's
// readings continuous across midnight, or matches the other dates in `sheet`. `time_of_day` may be
// null.
std::optional<DateOrder> infer_date_order(const TextTable& sheet, const Field& dates,
                                          const Field* time_of_day);

// A spreadsheet that expects the other order stores "01/10/2019" with day and month swapped, and
// leaves "13/10/2019" as text. Where the column has that pattern, swaps the stored dates back if
// the sequence of rows confirms it, and throws InputError if the sequence is inconclusive.
// `text_rows` are the rows that were read in `text_order`, ascending.
void restore_swapped_dates(const ColumnParser& parser, std::span<const RowIndex> text_rows,
                           DateOrder text_order, table::Column& column,
                           ParseDiagnostics& diagnostics);

}  // namespace thalweg::io
