#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "inference/flag.hpp"
#include "pipeline/model.hpp"
#include "table/table.hpp"

namespace thalweg::inference {

// Throws InputError if a cell of `column` is unparsable or too large for a model.
void require_usable(const table::Table& table, const table::Column& column);
// Throws InputError if `column` holds text, so that label indices are never used as measurements.
void require_numbers(const table::Table& table, const table::Column& column);

// The columns of a table that supply the models' inputs, matched by name and converted to the
// models' units.
class MatchedColumns {
 public:
  // Throws InputError if `table` lacks an input.
  MatchedColumns(std::span<const pipeline::Model* const> models, const table::Table& table);

  const table::Column& get_column(const features::FeatureEncoder& input) const {
    return by_header_.at(input.header);
  }
  // Returns whether the value of `input` in `row` is older than its tolerance.
  bool is_stale(const features::FeatureEncoder& input, RowIndex row) const;
  // Returns sentences on conversions and assumptions.
  std::vector<Diagnostic> get_notes() const;

 private:
  void match_input(const features::FeatureEncoder& input, const table::Table& table,
                   std::vector<std::string>& missing_headers);
  void derive_input(const features::FeatureEncoder& input, const table::Table& table,
                    std::vector<std::string>& missing_headers);

  std::map<std::string, table::Column> by_header_;
  std::map<std::string, const table::Column*> stale_flags_;
};

// The encoded inputs of one model for a subset of a table's rows.
struct ModelInputs {
  // `predicting_model` is `owner_model` or its dated model.
  ModelInputs(const pipeline::Model& owner_model, const pipeline::Model& predicting_model,
              const table::Table& table, const MatchedColumns& matched_columns,
              std::vector<RowIndex> row_indices);

  // Returns the predictions for `rows`. An input that the imputer does not cover, such as a
  // category, may be missing though it never was in training. The row is then also predicted with
  // each background value for that input. Its interval is widened to cover most of those intervals,
  // and its exceedance probability is raised to their mean.
  ml::PredictionBatch predict() const;
  // Returns a flag for each reason to distrust the prediction for `rows[i]`.
  std::vector<Flag> get_flags(std::size_t i) const;

  // Returns whether `rows[i]` has a value for any input other than its time.
  bool has_usable_input(std::size_t i) const;

  const pipeline::Model &owner, &model;
  const MatchedColumns& columns;
  std::vector<RowIndex> rows;
  std::vector<double> times;         // Empty if the table has no time column.
  std::vector<bool> is_new_station;  // Empty if the table or the model has no stations.
  std::vector<std::vector<double>> values, transformed;  // Before and after imputation and scaling.
};

}  // namespace thalweg::inference
