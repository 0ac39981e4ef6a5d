// Applies saved models to a table of new samples, and formats the output as CSV.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "pipeline/model.hpp"
#include "table/table.hpp"

namespace thalweg::inference {

struct CsvOutput {
  std::string csv;
  std::vector<Diagnostic> notes;  // Conversions and assumptions.
};

CsvOutput predict_table(std::span<const pipeline::Model> models, const table::Table& table);
// Returns the SHAP values, one CSV row per input, or per pair of inputs if `with_interactions` is
// set.
CsvOutput explain_table(std::span<const pipeline::Model> models, const table::Table& table,
                        bool with_interactions);

}  // namespace thalweg::inference
