// Water quality index (WQI) tables. A record covers one sample, or one station's samples in one
// period. A component is a parameter's sub-index, or one of CCME's three factors.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyses/wqi/options.hpp"
#include "base/diagnostic.hpp"
#include "base/measurement.hpp"
#include "water/grades.hpp"

namespace thalweg::wqi {

struct WqiRecord {
  std::string station, period;
  double time = missing_value;   // The time of the first sample.
  std::uint32_t file_row = 0;    // The row number of the first sample in its file.
  std::size_t sample_count = 0;  // The samples that contribute to `value`.
  double value = missing_value;  // NaN if a parameter is missing.
  std::vector<double> components;
  std::string limiting_parameter;  // The parameter whose ideal value would raise `value` most.
  std::vector<std::string> missing, flags;
  std::vector<std::string> failed;  // For ccme: "TP (2 of 12)".
};

struct IndexTable {
  std::string name, period, source, checksum;
  water::GradeScale grades;
  std::vector<std::string> component_names;
  std::vector<WqiRecord> records;  // By station, and then in time order.
  std::vector<Diagnostic> notes;
};

IndexTable compute_index(const WqiOptions& options);

}  // namespace thalweg::wqi
