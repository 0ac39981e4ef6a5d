#include "analyses/explore/report/exploration_json.hpp"

#include "base/sequence.hpp"
#include "document/json.hpp"
#include "document/json_header.hpp"

namespace thalweg::explore {

std::string write_exploration_json(const ExploredTable& explored,
                                   std::span<const document::ExportTable> tables) {
  const Exploration& exploration = explored.exploration;
  const auto serialize_excluded_column = [](const auto& excluded) -> document::Json {
    return {{"column", excluded.column}, {"reason", excluded.reason}};
  };
  document::Json json{{"source", explored.source},
                      {"checksum", explored.checksum},
                      {"rows_read", explored.input_row_count},
                      {"seed", exploration.settings.seed},
                      {"neighbours", exploration.settings.neighbour_count},
                      {"outlier_share", exploration.settings.outlier_fraction},
                      {"gamma", exploration.outliers.gamma},
                      {"notes", map_to_vector(explored.notes, format_message)},
                      {"left_out", document::map_to_json_array(explored.excluded_columns,
                                                               serialize_excluded_column)}};
  for (const document::ExportTable& table : tables) {
    // The z-scores are omitted: they are as large as the data, and can be recomputed from it.
    if (table.name != "z_scores") json[table.name] = table.to_json();
  }
  return document::dump_json(json).replace(0, 1, document::format_json_header("exploration", 1)) +
         "\n";
}

}  // namespace thalweg::explore
