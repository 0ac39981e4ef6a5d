#include <algorithm>
#include <cmath>
#include <optional>

#include "analyses/explore/report/export_tables.hpp"
#include "table/time.hpp"

namespace thalweg::explore {
namespace {

using ExportRow = document::ExportTable::Row;

std::optional<std::size_t> find_sorted_position(const std::vector<std::uint32_t>& sorted_values,
                                                std::size_t item) {
  const auto match = std::ranges::lower_bound(sorted_values, item);
  if (match == sorted_values.end() || *match != item) return {};
  return match - sorted_values.begin();
}

// More digits would double the file size without adding information.
double round_to_six_decimals(double value) { return std::round(value * 1e6) / 1e6; }

ExportRow make_sample_key_cells(const ExploredTable& explored, std::size_t sample) {
  const std::vector<double>& times = explored.exploration.times;
  return {std::size_t{explored.file_rows[sample]},
          table::format_time(times.empty() ? missing_value : times[sample]),
          explored.stations.get_name(sample)};
}

document::ExportTable make_sample_table(const ExploredTable& explored) {
  const std::vector<std::string> columns{"row",   "time",     "station", "outlier",
                                         "score", "decision", "umap_1",  "umap_2"};
  return {"samples", columns, explored.file_rows.size(),
          [&explored, width = columns.size(),
           is_outlier = explored.exploration.get_outlier_mask()](std::size_t sample) {
            const Exploration& exploration = explored.exploration;
            ExportRow row = make_sample_key_cells(explored, sample);
            const auto scored_index = find_sorted_position(exploration.z_scores.samples, sample);
            if (scored_index && !exploration.outliers.scores.empty()) {
              row.append_range(ExportRow{
                  std::size_t{is_outlier[*scored_index]},
                  round_to_six_decimals(exploration.outliers.scores[*scored_index]),
                  round_to_six_decimals(exploration.outliers.decision_values[*scored_index])});
            }
            if (const auto embedded_index =
                    scored_index ? find_sorted_position(exploration.embedded_samples, *scored_index)
                                 : std::nullopt)
              row.append_range(
                  ExportRow{round_to_six_decimals(exploration.embedding.x[*embedded_index]),
                            round_to_six_decimals(exploration.embedding.y[*embedded_index])});
            row.resize(width, missing_value);
            return row;
          }};
}

document::ExportTable make_z_score_table(const ExploredTable& explored) {
  const features::ZScores& z = explored.exploration.z_scores;
  std::vector<std::string> columns{"row", "time", "station"};
  for (std::size_t i = 0; i < z.variables.size(); ++i)
    columns.push_back((z.is_log[i] ? "z:log " : "z:") +
                      explored.exploration.compared[z.variables[i]].name);
  return {"z_scores", columns, z.samples.size(), [&explored, &z](std::size_t scored_index) {
            ExportRow row = make_sample_key_cells(explored, z.samples[scored_index]);
            for (const std::vector<double>& variable : z.values)
              row.emplace_back(round_to_six_decimals(variable[scored_index]));
            return row;
          }};
}

}  // namespace

std::vector<document::ExportTable> make_sample_tables(const ExploredTable& explored) {
  return {make_sample_table(explored), make_z_score_table(explored)};
}

}  // namespace thalweg::explore
