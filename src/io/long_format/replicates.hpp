#pragma once

#include "io/columns/column_parser.hpp"
#include "io/long_format/samples.hpp"
#include "io/long_format/series.hpp"

namespace thalweg::io {

struct AggregatedSeries {
  table::Column column;
  ParseDiagnostics diagnostics;
  std::size_t replicate_count = 0;  // Results that share their sample with an earlier one.
};

// Returns `series` as a column with one value per sample. `parser` is that of the whole long table.
AggregatedSeries aggregate_replicates(const Series& series, const StringColumn& results,
                                      const RowGrouping& samples, ColumnParser parser);

}  // namespace thalweg::io
