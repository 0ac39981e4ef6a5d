// The water quality index of the Canadian Council of Ministers of the Environment (CCME). In its
// terminology, an objective is the acceptable range of one parameter, and a test compares one
// result with its objective.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "features/derived/options.hpp"
#include "features/preprocess/feature_encoder.hpp"
#include "io/options.hpp"
#include "table/table.hpp"
#include "water/range.hpp"

namespace thalweg::features {

struct Objective {
  const table::Column* column;
  water::Range range;
  FeatureEncoder encoder;
};

struct Objectives {
  // Reads the objectives from --limits, or else from the limit columns of the files in
  // `data_paths`.
  Objectives(const table::Table& table, std::span<const std::string> data_paths,
             const IndexOptions& options, const io::ReadOptions& read_options);

  std::vector<Objective> items;
  std::vector<std::string> missing_parameters;  // Parameters with limits but no column.
  std::vector<Diagnostic> notes;
};

struct Ccme {
  struct TestCounts {
    std::size_t test_count = 0, failed_count = 0;
    std::size_t undecided_count = 0;  // Non-detects that straddle a limit; not failures.
    double excursion_sum = 0;
  };

  Ccme(std::span<const Objective> objectives, std::span<const RowIndex> rows);
  explicit Ccme(std::vector<TestCounts> counts_by_objective);

  std::vector<TestCounts> objective_counts;   // One per objective.
  double scope, frequency, amplitude, index;  // F1, F2, F3 and the index; NaN without tests.
};

// Returns a column with the index of each individual sample, for use as a target.
table::Column make_ccme_column(const table::Table& table, const Objectives& objectives,
                               bool should_reweight);

}  // namespace thalweg::features
