#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "io/layout/detect_layout.hpp"
#include "io/layout/header.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/layout/transpose.hpp"
#include "io/parse/cell_type.hpp"
#include "io/token_counter.hpp"
#include "water/header_parser.hpp"

namespace thalweg::io {
namespace {

using SheetMask = std::vector<bool>;

// Returns an estimate of the number of cells that hold numbers, dates or times.
double estimate_value_count(const CellGrid& grid) {
  constexpr std::size_t sample_size = 50;
  double value_count = 0;
  for (const StringColumn& cells : grid.columns) {
    const auto sampled_count =
        std::ranges::count_if(cells.sample(sample_size), is_value_type, classify_cell);
    const std::size_t stride = cells.size() / sample_size + 1;
    value_count += static_cast<double>(sampled_count * stride);
  }
  return value_count;
}

std::set<std::string> get_column_names(const CellGrid& grid, const ReadOptions& options) {
  std::set<std::string> names;
  const bool has_row = !options.header_row || std::ranges::count(grid.row_info, *options.header_row,
                                                                 &RowInfo::file_row) > 0;
  if (grid.row_count() < 2 || !has_row) return names;
  const CellGrid& oriented = options.transpose ? transpose_grid(grid) : grid;
  for (const Field& field :
       make_header_fields(oriented, find_header(oriented, options.header_row))) {
    if (!field.header.empty()) names.insert(normalize_name(water::parse_header(field.header).stem));
  }
  return names;
}

// Selects the grids that are named after a parameter, if they are at least half of those with data
// and no two have a column for the same parameter. A station may also be named "TC" or "PB".
std::optional<SheetMask> find_parameter_sheets(std::span<const CellGrid> grids,
                                               const ReadOptions& options) {
  SheetMask selected = map_to_vector(grids, [](const CellGrid& grid) {
    return grid.row_count() > 1 &&
           is_parameter_name(water::parse_header(get_sheet_title(grid)).name);
  });
  const auto has_rows = [](const CellGrid& grid) { return grid.row_count() > 1; };
  const std::ptrdiff_t count = std::ranges::count(selected, true);
  if (count < 2 || 2 * count < std::ranges::count_if(grids, has_rows)) return {};
  std::set<std::string> parameters;
  for (std::size_t i = 0; i < grids.size(); ++i) {
    if (!selected[i]) continue;
    if (!parameters.insert("sheet " + normalize_name(get_sheet_title(grids[i]))).second) return {};
    for (const std::string& name : get_column_names(grids[i], options)) {
      if (is_parameter_name(name) && !is_depth_header(name) && !parameters.insert(name).second)
        return {};
    }
  }
  return selected;
}

SheetMask select_similar_sheets(const std::vector<CellGrid>& grids, const ReadOptions& options) {
  const std::vector<double> value_counts = map_to_vector(grids, estimate_value_count);
  // A cover page or a list of stations may come before the data.
  const double min_value_count = std::ranges::max(value_counts) / 10;
  const std::size_t main_index =
      std::ranges::find_if(value_counts,
                           [&](double value_count) { return value_count >= min_value_count; }) -
      value_counts.begin();
  const std::set<std::string> main_names = get_column_names(grids[main_index], options);
  SheetMask selected(grids.size());
  for (std::size_t i = 0; i < grids.size(); ++i) {
    const std::set<std::string> names = get_column_names(grids[i], options);
    const std::size_t shared_count =
        std::ranges::count_if(names, [&](const auto& name) { return main_names.contains(name); });
    selected[i] = i == main_index ||
                  (value_counts[i] > 0 &&
                   5 * shared_count >= 4 * (names.size() + main_names.size() - shared_count));
  }
  // A sheet may be named after a parameter that the catalogue lacks, and then has the same columns.
  const std::optional<SheetMask> by_parameter = find_parameter_sheets(grids, options);
  if (!by_parameter) return selected;
  if (!(*by_parameter)[main_index]) return *by_parameter;
  std::transform(selected.begin(), selected.end(), by_parameter->begin(), selected.begin(),
                 std::logical_or());
  return selected;
}

SheetMask select_named_sheets(const std::vector<CellGrid>& grids,
                              const std::vector<std::string>& requested_names) {
  const std::vector<std::string> names = map_to_vector(grids, &CellGrid::name);
  SheetMask selected(grids.size());
  for (const std::string& name : requested_names) {
    const std::size_t index =
        std::ranges::find(names, normalize_name(name), normalize_name) - names.begin();
    const double number = parse_number(name).value_or(0);
    if (index < names.size() || (number >= 1 && number <= names.size())) {
      selected[index < names.size() ? index : static_cast<std::size_t>(number) - 1] = true;
    } else if (normalize_name(name) == "all") {
      for (std::size_t i = 0; i < grids.size(); ++i) selected[i] = grids[i].row_count() > 1;
    } else {
      throw_input_error("{}: there is no sheet \"{}\". {}",
                        grids[0].source.substr(0, grids[0].source.find(", sheet")), name,
                        format_suggestion(name, names));
    }
  }
  return selected;
}

}  // namespace

std::string get_sheet_title(const CellGrid& grid) {
  return grid.is_workbook ? grid.name : std::filesystem::path(grid.name).stem().string();
}

bool is_sheet_per_parameter(std::span<const CellGrid> grids, const ReadOptions& options) {
  return grids.size() > 1 && find_parameter_sheets(grids, options).has_value();
}

std::vector<CellGrid> select_grids(std::vector<CellGrid> grids, const ReadOptions& options,
                                   std::vector<Diagnostic>& notes) {
  if (grids.empty() || grids[0].name.empty() || (grids.size() == 1 && options.sheets.empty()))
    return grids;
  const SheetMask mask = options.sheets.empty() ? select_similar_sheets(grids, options)
                                                : select_named_sheets(grids, options.sheets);
  std::vector<CellGrid> selected;
  std::vector<std::string> skipped_names;
  for (std::size_t i = 0; i < grids.size(); ++i) {
    if (!mask[i] && grids[i].row_count() > 0)
      skipped_names.push_back(quote_truncated(grids[i].name));
    if (mask[i]) selected.push_back(std::move(grids[i]));
  }
  if (!skipped_names.empty() && options.sheets.empty()) {
    notes.push_back(make_diagnostic(
        {"skipped_sheets",
         "Read {source}. Passed over {sheets}, with other columns; --sheet chooses."},
        {{"source", selected[0].source}, {"sheets", format_truncated_list(skipped_names)}}));
  }
  return selected;
}

}  // namespace thalweg::io
