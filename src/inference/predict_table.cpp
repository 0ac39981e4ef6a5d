#include "inference/csv_output.hpp"
#include "inference/identifiers.hpp"
#include "inference/prediction_writers.hpp"

namespace thalweg::inference {

CsvOutput predict_table(std::span<const pipeline::Model> models, const table::Table& table) {
  const IdentifierWriter identifiers(models.front(), table);
  const ModelRouter router(models, table);
  const PredictionColumns columns(models);
  CsvWriter csv;
  identifiers.write_headers(csv.write_text("row"));
  for (const std::string& header : columns.get_headers()) csv.write_text(header);
  if (columns.has_classes()) csv.write_text("priority");
  csv.end_row();
  const std::vector<std::vector<Prediction>> predictions = predict_rows(router);
  for (std::size_t target = 0; target < predictions.size(); ++target) {
    csv.write_rows(table.row_count(), 512, [&](CsvWriter& block_csv, RowIndex row) {
      const Prediction& prediction = predictions[target][row];
      identifiers.write_row(block_csv.write_integer(table.file_rows[row]), row);
      columns.write(block_csv, router.targets[target].name, prediction);
      if (columns.has_classes()) {
        prediction.is_class() ? block_csv.write_integer(prediction.priority)
                              : block_csv.write_text("");
      }
      block_csv.end_row();
    });
  }
  return {csv.release(), router.notes};
}

}  // namespace thalweg::inference
