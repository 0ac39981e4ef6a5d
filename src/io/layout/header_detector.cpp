#include "io/layout/header_detector.hpp"

#include <algorithm>
#include <span>

#include "io/columns/role.hpp"
#include "io/layout/header.hpp"
#include "water/catalogue.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

bool is_known_name(std::string_view cell) {
  return is_date_header(cell) || !water::parse_header(cell).unit.empty() ||
         water::get_catalogue().aliases.contains(water::make_lookup_key(cell));
}

}  // namespace

HeaderDetector::HeaderDetector(const CellGrid& grid, std::size_t start_row)
    : grid_(grid),
      value_counts_(grid.columns.size()),
      word_counts_(grid.columns.size()),
      date_counts_(grid.columns.size()) {
  constexpr std::size_t max_candidate_count = 240, max_top_rows = 12;
  const auto is_comment = [&](std::size_t row) { return grid.columns[0][row].starts_with('#'); };
  for (std::size_t row = start_row;
       row < grid.row_count() && candidate_rows_.size() < max_candidate_count; ++row) {
    // The last line to begin with "#" may be the header.
    if (!is_comment(row) || !is_comment(row + 1)) candidate_rows_.push_back(row);
  }
  std::vector<std::size_t> multi_cell_rows = candidate_rows_;
  std::erase_if(multi_cell_rows,
                [&](std::size_t row) { return grid.row_info[row].filled_count < 2; });
  // Repeated headers are no evidence of the column types, and may outnumber the data rows.
  const std::span top_rows =
      std::span(candidate_rows_).first(std::min(candidate_rows_.size(), max_top_rows));
  std::erase_if(multi_cell_rows, [&](std::size_t row) {
    const auto is_original = [&](std::size_t above) {
      return above < row &&
             std::ranges::all_of(
                 grid.columns,
                 [&](const StringColumn& cells) { return cells[row] == cells[above]; });
    };
    return std::ranges::any_of(top_rows, is_original) && count_values(row) == 0;
  });
  if (multi_cell_rows.size() < 2) multi_cell_rows = candidate_rows_;
  for (const std::size_t row : std::span(multi_cell_rows).subspan(multi_cell_rows.size() / 2)) {
    max_width_ = std::max<std::size_t>(max_width_, grid.row_info[row].width);
    for (std::size_t column = 0; column < grid.columns.size(); ++column) {
      const CellType cell_type = classify_cell(grid.columns[column][row]);
      value_counts_[column] += is_value_type(cell_type) ? 1 : 0;
      date_counts_[column] += cell_type == CellType::date ? 1 : 0;
      word_counts_[column] += cell_type == CellType::word ? 1 : 0;
    }
  }
}

int HeaderDetector::score_row(std::size_t row) const {
  int total = 0;
  for (std::size_t column = 0; column < grid_.columns.size(); ++column) {
    const std::string_view cell = grid_.columns[column][row];
    if (cell.empty()) continue;
    if (max_width_ > 0 && column >= max_width_) return total - 1;
    const CellType cell_type = classify_cell(cell);
    if (cell_type == CellType::date &&
        2 * date_counts_[column] > value_counts_[column] + word_counts_[column])
      return 1;
    if (cell_type != CellType::word || cell.ends_with(':')) {  // "Site:" opens a line of preamble.
      total += 1;
    } else {
      total += !is_value_column(column) ? 2 : is_known_name(cell) ? 4 : 3;
    }
  }
  return total;
}

std::size_t HeaderDetector::find_best_header_row() const {
  constexpr std::size_t long_run = 12, short_run = 3;
  std::size_t best_row = candidate_rows_.front(), data_run_length = 0;
  int best_score = 0;
  for (const std::size_t row : candidate_rows_) {
    if (is_format_row(grid_, row + 1)) return row;
    // After a long run of data, a wider row is malformed or is another table's header.
    const bool is_data =
        2 * count_values(row) >= grid_.columns.size() && grid_.row_info[row].filled_count > 2;
    data_run_length = is_data ? data_run_length + 1 : 0;
    if (data_run_length == long_run) break;
    // A shorter run suffices below a row that names every column.
    if (data_run_length == short_run && best_row + short_run == row &&
        grid_.row_info[best_row].filled_count == grid_.columns.size() &&
        count_labels(best_row) >= count_values(row))
      break;
    const int row_score = row + 1 == grid_.row_count() ? 0 : score_row(row);
    if (row_score <= best_score) continue;
    best_row = row;
    best_score = row_score;
  }
  return best_row;
}

std::size_t HeaderDetector::count_values(std::size_t row) const {
  return std::ranges::count_if(grid_.columns, [&](const StringColumn& cells) {
    return is_value_type(classify_cell(cells[row]));
  });
}

std::size_t HeaderDetector::count_labels(std::size_t row) const {
  std::size_t count = 0;
  for (std::size_t column = 0; column < grid_.columns.size(); ++column) {
    count += is_value_column(column) && classify_cell(grid_.columns[column][row]) == CellType::word
                 ? 1
                 : 0;
  }
  return count;
}

}  // namespace thalweg::io
