#pragma once

#include <span>
#include <string>
#include <vector>

#include "table/column.hpp"

namespace thalweg::features {

// Larger magnitudes overflow the single-precision arithmetic that most learners use.
inline constexpr double max_feature_magnitude = 1e30;

// Converts one column's cells to a model's feature values. It is fitted on training rows only.
struct FeatureEncoder {
  std::string header, name, unit;
  bool is_category = false;
  std::vector<std::string> categories;  // Training labels, sorted by normal form.
  bool has_missing = false;             // Whether a training row is missing.
  double min_value = missing_value, max_value = missing_value;  // Range of the training values.
  double default_substitute = missing_value;     // Substitute for a non-detect with no limit.
  double max_informative_limit = missing_value;  // A "<" result with a higher limit is missing.

  // A derived column is recomputed from `sources`, because the substitutes for their non-detects
  // are fitted too.
  std::string formula;
  std::vector<FeatureEncoder> sources;
  bool is_time = false;

  static FeatureEncoder fit(const table::Column& column, std::span<const RowIndex> rows);
  static std::vector<FeatureEncoder> fit_sources(const table::Column& column,
                                                 std::span<const RowIndex> rows);

  bool is_outside_range(double value) const { return value < min_value || value > max_value; }
  // Returns x / 2 for "<x", x for ">x", and a detected value unchanged.
  double substitute_censored(Measurement measurement) const;
  // Returns the feature value of each of `rows`. A category that was not seen in training is NaN.
  std::vector<double> encode(const table::Column& column, std::span<const RowIndex> rows) const;
  std::vector<double> evaluate_derived(const table::Column& column,
                                       std::span<const RowIndex> rows) const;
};

}  // namespace thalweg::features
