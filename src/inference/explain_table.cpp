#include <fmt/core.h>

#include <algorithm>

#include "base/sequence.hpp"
#include "inference/csv_output.hpp"
#include "inference/identifiers.hpp"
#include "inference/predictions.hpp"

namespace thalweg::inference {
namespace {

struct ShapCsvLayout {
  bool has_interactions, has_factors;
};

// Writes the SHAP values of sample `i`. `key` holds the identifying cells that start each CSV row.
void write_shap_rows(CsvWriter& csv, std::string_view key, ShapCsvLayout layout,
                     const ShapBatch& batch, const ml::Explanation& shap, std::size_t i) {
  const ModelInputs& inputs = batch.inputs;
  const auto end_row = [&](double contribution, double factor, std::string_view other_input) {
    csv.write_number(contribution);
    if (layout.has_factors) csv.write_number(shap.factors.empty() ? missing_value : factor);
    (layout.has_interactions ? csv.write_text(other_input) : csv).end_row();
  };
  csv.write_raw_cells(key).write_texts({"(base)", ""});
  end_row(shap.base_value, shap.base_value, "");
  const std::vector<features::FeatureEncoder>& encoders = inputs.model.features;
  for (std::size_t line = 0; line < shap.contributions.size(); ++line) {
    const std::size_t input = layout.has_interactions ? line / encoders.size() : line;
    const features::FeatureEncoder& encoder = encoders[input];
    csv.write_raw_cells(key).write_text(encoder.name);
    encoder.is_category || encoder.is_time
        ? csv.write_text(inputs.columns.get_column(encoder).format_cell(inputs.rows[i]))
        : csv.write_number(inputs.values[input][i]);
    end_row(shap.contributions[line][i],
            shap.factors.empty() ? missing_value : shap.factors[line][i],
            encoders[line % encoders.size()].name);
  }
  if (batch.get_clamp_offset(i) == 0) return;
  csv.write_raw_cells(key).write_texts({"(bound)", ""});
  end_row(batch.get_clamp_offset(i), batch.get_clamp_factor(i), "");
}

void add_sampling_note(std::span<const ShapBatch> batches, std::vector<Diagnostic>& notes) {
  const auto max_error_batch = std::ranges::max_element(
      batches, {}, [](const ShapBatch& batch) { return batch.outputs[0].standard_error; });
  if (max_error_batch == batches.end() || max_error_batch->outputs[0].standard_error == 0) return;
  notes.push_back(make_diagnostic(
      {"shap_sampling_error",
       "The SHAP values are {method}. Their standard errors are at most {standard_error}."},
      {{"method", max_error_batch->outputs[0].method},
       {"standard_error", fmt::format("{:.2g}", max_error_batch->outputs[0].standard_error)}}));
}

}  // namespace

CsvOutput explain_table(std::span<const pipeline::Model> models, const table::Table& table,
                        bool with_interactions) {
  const IdentifierWriter identifiers(models.front(), table);
  const ModelRouter router(models, table);
  const auto batches = map_to_vector(router.inputs, [&](const ModelInputs& inputs) {
    return ShapBatch(inputs, with_interactions);
  });
  const ShapCsvLayout layout{with_interactions,
                             std::ranges::any_of(models, [](const pipeline::Model& model) {
                               return model.postprocessor.scale.is_log;
                             })};
  CsvWriter csv;
  identifiers.write_headers(csv).write_texts({"target", "class", "row", "input", "value", "shap"});
  if (layout.has_factors) csv.write_text("factor");
  (layout.has_interactions ? csv.write_text("with") : csv).end_row();
  for (const ModelRouter::TargetRoutes& target : router.targets) {
    csv.write_rows(table.row_count(), 64, [&](CsvWriter& block_csv, RowIndex row) {
      if (!target.row_routes[row]) return;
      const auto [model, position] = *target.row_routes[row];
      if (!batches[model].inputs.has_usable_input(position)) return;
      const std::vector<std::string>& class_names = batches[model].inputs.model.class_names;
      for (std::size_t output_index = 0; output_index < batches[model].outputs.size();
           ++output_index) {
        const std::string name = class_names.empty() ? "" : class_names[output_index];
        CsvWriter key;
        identifiers.write_row(key, row)
            .write_texts({target.name, name})
            .write_integer(table.file_rows[row]);
        write_shap_rows(block_csv, key.release(), layout, batches[model],
                        batches[model].outputs[output_index], position);
      }
    });
  }
  CsvOutput output{csv.release(), router.notes};
  add_sampling_note(batches, output.notes);
  return output;
}

}  // namespace thalweg::inference
