// A required column is a raw column from a logger or form, before any lag, window or formula.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/options.hpp"
#include "pipeline/model.hpp"

namespace thalweg::monitor {

// The data that the models of one file require for each sample.
struct InputSchema {
  static InputSchema from_models(std::span<const pipeline::Model> models);

  std::vector<features::FeatureEncoder> required_columns;
  // A target whose classes have no thresholds is categorical.
  std::vector<features::FeatureEncoder> targets;
  std::vector<std::string> identifiers, stations;
  bool uses_times = false, uses_earlier_rows = false;
  io::TimeRequirements times;
  double horizon = 0;
  double lookback_seconds = 0;  // The maximum age of a reading that can affect a row.
  // The number of joined tables, if one shared a column name with the study's table; otherwise 0.
  std::size_t separate_table_count = 0;
};

// Returns whether the column is neither categorical nor a coordinate, and varied in training.
bool is_measured(const features::FeatureEncoder& encoder);

}  // namespace thalweg::monitor
