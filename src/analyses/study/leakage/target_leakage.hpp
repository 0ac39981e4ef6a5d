#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyses/study/plan/target.hpp"

namespace thalweg::study {

struct LeakageFinding {
  const table::Column* column;
  std::string reason;  // A clause, for use within a sentence.
  bool is_certain = true;
};

// Returns whether `column`, or any of its sources, is `measured` or an equivalent quantity.
bool depends_on_column(const table::Column& column, const table::Column& measured);

// Returns the `inputs` that leak the target, according to the catalogue or to an exact or monotone
// relation in `rows`.
std::vector<LeakageFinding> find_leaking_columns(const table::Table& table,
                                                 const dataset::Columns& inputs,
                                                 const TargetSpec& target_spec,
                                                 std::span<const RowIndex> rows);

}  // namespace thalweg::study
