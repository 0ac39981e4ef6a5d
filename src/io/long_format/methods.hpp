// Results of one series in one sample are replicates only if they were obtained in the same way.
#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "io/long_format/samples.hpp"
#include "io/long_format/series.hpp"
#include "table/table.hpp"

namespace thalweg::io {

// The sources of each result's method: the method, USGS code and fraction fields of `sheet`, and
// the sample type in `context`. If `layout` is not exhaustive, also each category of `context` that
// varies within samples.
struct MethodSources {
  const TextTable& sheet;
  const LongLayout& layout;
  const table::Table& context;
};

// Returns `all_series` with results that share a sample with a more frequent method moved to a new
// series, "NAME, method X". If at least half of a method's results overlap, all of them move.
std::vector<Series> separate_methods(std::vector<Series> all_series, const StringColumn& results,
                                     const RowGrouping& samples, const MethodSources& sources,
                                     std::vector<Diagnostic>& notes);

}  // namespace thalweg::io
