#include "io/agencies/agencies.hpp"
#include "io/layout/header.hpp"
#include "io/token_counter.hpp"

namespace thalweg::io {
namespace {

// A medium's code begins with W for water, and ends with Q for quality control. Old files have 9
// for surface water and 6 for groundwater.
bool is_water_medium(std::string_view medium) {
  return medium.empty() || medium == "9" || medium == "6" ||
         (medium.starts_with('W') && !medium.ends_with('Q'));
}

// Spike, blank, reference, blind, reference material, spike solution and other quality assurance.
bool is_control_type(std::string_view sample_type) {
  return sample_type.size() == 1 && std::string_view("123468B").contains(sample_type);
}

}  // namespace

std::vector<CellGrid> split_rdb(CellGrid grid) {
  std::vector<std::size_t> starts;
  for (std::size_t row = 1; row < grid.row_count(); ++row) {
    if (!is_format_row(grid, row)) continue;
    std::size_t start = row - 1;
    while (start > 0 && grid.columns[0][start - 1].starts_with('#')) --start;
    starts.push_back(start);
  }
  std::vector<CellGrid> sections;
  if (starts.size() < 2) {
    sections.push_back(std::move(grid));
    return sections;
  }
  starts.push_back(grid.row_count());
  for (std::size_t i = 1; i < starts.size(); ++i) {
    std::vector<RowIndex> rows;
    for (RowIndex row = starts[i - 1]; row < starts[i]; ++row) rows.push_back(row);
    // A site may have no data.
    if (!is_format_row(grid, rows.back())) sections.push_back(grid.gather_rows(rows));
  }
  return sections;
}

std::optional<std::vector<RowIndex>> find_usgs_water_rows(TextTable& sheet) {
  const Field *media = sheet.find_field("medium_cd"), *types = sheet.find_field("samp_type_cd");
  if (media == nullptr) return {};
  std::vector<RowIndex> kept_rows;
  TokenCounter other_media, control_types;
  for (RowIndex row = 0; row < sheet.row_count(); ++row) {
    if (!is_water_medium(media->cells[row])) {
      other_media.add(media->cells[row]);
    } else if (types != nullptr && is_control_type(types->cells[row])) {
      control_types.add(types->cells[row]);
    } else {
      kept_rows.push_back(row);
    }
  }
  other_media.report(
      {"non_water_rows",
       "Set aside the rows whose medium_cd is not that of a water sample: {counts}."},
      sheet.notes);
  control_types.report({"quality_control_rows",
                        "Set aside the rows whose samp_type_cd is for quality control: {counts}."},
                       sheet.notes);
  return kept_rows.size() == sheet.row_count() ? std::nullopt : std::optional(kept_rows);
}

}  // namespace thalweg::io
