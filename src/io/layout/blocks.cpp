#include "io/layout/blocks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "io/columns/role.hpp"
#include "io/layout/body.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/limits.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/numeral.hpp"
#include "io/token_counter.hpp"
#include "water/header_parser.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

struct Block {
  std::size_t begin, name_row, data_row, end;  // Rows of the grid. Titles come before `name_row`.
};

// Distinguishes data rows from text rows. One cell decides nearly every row.
class DataRowClassifier {
 public:
  explicit DataRowClassifier(const CellGrid& grid) : grid_(grid) {}

  bool operator()(std::size_t row) {
    const std::string_view cell = grid_.columns[value_column_][row];
    if (!cell.empty() && is_digit(cell.front()) && is_digit(cell.back()) &&
        grid_.row_info[row].filled_count > 2)
      return true;
    if (is_title_row(grid_, row)) return false;
    const auto match = std::ranges::find_if(grid_.columns, [row](const StringColumn& cells) {
      return is_value_type(classify_cell(cells[row]));
    });
    if (match == grid_.columns.end()) return false;
    value_column_ = match - grid_.columns.begin();
    return true;
  }

 private:
  const CellGrid& grid_;
  std::size_t value_column_ = 0;
};

// Returns the distinct words in `row` whose columns have values in `data_row`.
std::set<std::string_view> find_labels(const CellGrid& grid, std::size_t row,
                                       std::size_t data_row) {
  std::set<std::string_view> labels;
  for (const StringColumn& cells : grid.columns) {
    if (classify_cell(cells[row]) == CellType::word &&
        is_value_type(classify_cell(cells[data_row])))
      labels.insert(cells[row]);
  }
  return labels;
}

// A row with "n/a" or "dry" is a sample, whatever its other words.
bool has_missing_token(const CellGrid& grid, std::size_t row) {
  return std::ranges::any_of(grid.columns, [row](const StringColumn& cells) {
    return !cells[row].empty() && classify_cell(cells[row]) == CellType::missing;
  });
}

// Returns the row of column names among the text rows [begin, data_row), or nullopt if they are not
// a header.
std::optional<std::size_t> find_name_row(const CellGrid& grid, std::size_t begin,
                                         std::size_t data_row) {
  constexpr std::size_t max_header_rows = 4;
  const auto is_name = [](std::string_view cell) {
    return is_date_header(cell) || mentions_parameter(cell);
  };
  std::optional<std::size_t> best_row;
  std::pair<bool, std::size_t> best_rank;  // Known names outrank any number of other labels.
  for (std::size_t row = data_row - std::min(data_row - begin, max_header_rows); row < data_row;
       ++row) {
    if (is_title_row(grid, row) || grid.get_first_cell(row).starts_with('#')) continue;
    const std::set<std::string_view> labels = find_labels(grid, row, data_row);
    if (labels.empty()) continue;
    const bool is_separated = row == 0 || row > begin ||
                              grid.row_info[row].file_row > grid.row_info[row - 1].file_row + 1;
    const std::size_t name_count = std::ranges::count_if(labels, is_name);
    const bool labels_most_values =
        labels.size() > 1 && 2 * labels.size() >= grid.row_info[data_row].filled_count;
    const bool has_names = 3 * name_count >= labels.size();
    const bool is_header =
        has_names || (is_separated && labels_most_values && !has_missing_token(grid, row));
    if (!is_header) continue;
    const std::pair rank{has_names, labels.size()};
    if (rank <= best_rank) continue;
    if (labels.size() == 1 && grid.row_info[data_row].filled_count > 3) continue;
    best_row = row;
    best_rank = rank;
  }
  return best_row;
}

bool has_unit_cell(const CellGrid& grid, std::size_t row) {
  return std::ranges::any_of(grid.columns, [row](const StringColumn& cells) {
    return !cells[row].empty() && cells[row].size() <= water::max_name_bytes &&
           water::parse_unit(cells[row]);
  });
}

// A row with a single unit has as few cells as a title.
bool is_title_without_unit(const CellGrid& grid, std::size_t row) {
  return is_title_row(grid, row) && (!grid.columns[0][row].empty() || !has_unit_cell(grid, row));
}

// Returns whether `second` repeats the header of `first`. It may omit the last rows, but not add
// units.
bool have_same_header(const CellGrid& grid, const Block& first, const Block& second) {
  const auto are_equal = [&](std::size_t first_row, std::size_t second_row) {
    return std::ranges::all_of(grid.columns, [&](const StringColumn& cells) {
      return cells[first_row] == cells[second_row];
    });
  };
  const auto has_group_row = [&](const Block& block) {
    return block.name_row > block.begin && grid.columns[0][block.name_row - 1].empty() &&
           !is_title_row(grid, block.name_row - 1);
  };
  if (has_group_row(first) && has_group_row(second) &&
      !are_equal(first.name_row - 1, second.name_row - 1))
    return false;
  return std::ranges::all_of(make_indices(second.data_row - second.name_row), [&](std::size_t i) {
    const std::size_t first_row = first.name_row + i, second_row = second.name_row + i;
    if (first_row >= first.data_row) return !has_unit_cell(grid, second_row);
    if (is_title_without_unit(grid, first_row)) return !has_unit_cell(grid, second_row);
    return is_title_without_unit(grid, second_row) || are_equal(first_row, second_row);
  });
}

std::vector<Block> find_blocks(const CellGrid& grid, std::size_t first_row) {
  constexpr std::size_t min_table_rows = 5;
  std::vector<Block> blocks;
  DataRowClassifier is_data(grid);
  std::size_t run_begin = first_row;  // The start of the latest run of data rows.
  for (std::size_t row = first_row, text_begin = first_row; row < grid.row_count(); ++row) {
    if (!is_data(row)) continue;
    const std::size_t begin = std::exchange(text_begin, row + 1);
    if (begin == row) continue;
    const std::size_t previous_run_begin = std::exchange(run_begin, row);
    const std::optional<std::size_t> name_row = find_name_row(grid, begin, row);
    if (!name_row) continue;
    const Block block{begin, *name_row, row, grid.row_count()};
    if (!blocks.empty() && have_same_header(grid, blocks.back(), block)) continue;
    if (blocks.empty() && begin - previous_run_begin >= min_table_rows &&
        grid.row_info[previous_run_begin].filled_count > 2) {
      // A table with an unrecognised header precedes this block.
      blocks.push_back(
          {first_row, std::max(previous_run_begin, first_row + 1) - 1, previous_run_begin, begin});
    }
    if (!blocks.empty()) blocks.back().end = begin;
    blocks.push_back(block);
    check_count(grid.source, blocks.size(), max_sheet_count, "tables in a sheet");
  }
  if (!blocks.empty()) blocks[0].begin = 0;
  return blocks;
}

std::set<std::string> get_block_names(const CellGrid& grid, const Block& block) {
  std::set<std::string> names;
  for (const StringColumn& cells : grid.columns) {
    if (!cells[block.name_row].empty())
      names.insert(normalize_name(water::parse_header(cells[block.name_row]).stem));
  }
  return names;
}

bool continues_block(const CellGrid& grid, const Block& block, const Block& main_block,
                     const std::set<std::string>& main_names) {
  const auto has_date = [&](const Block& candidate) {
    return std::ranges::any_of(grid.columns, [&](const StringColumn& cells) {
      return classify_cell(cells[candidate.data_row]) == CellType::date;
    });
  };
  const std::set<std::string> names = get_block_names(grid, block);
  const std::size_t shared_count = std::ranges::count_if(
      names, [&](const std::string& name) { return main_names.contains(name); });
  return 2 * shared_count > std::min(names.size(), main_names.size()) &&
         has_date(block) == has_date(main_block) &&
         !is_summary_label(grid.get_first_cell(block.data_row));
}

std::string join_cells(const CellGrid& grid, std::span<const RowIndex> rows) {
  std::vector<std::string> texts;
  for (const RowIndex row : rows) {
    for (const StringColumn& cells : grid.columns) {
      if (!cells[row].empty()) texts.emplace_back(cells[row]);
    }
  }
  return water::truncate_utf8(join(texts, " "));
}

// Returns the title rows that precede each row of the body that has any.
std::map<RowIndex, std::vector<RowIndex>> find_title_rows(const CellGrid& grid,
                                                          const HeaderRows& header,
                                                          std::span<const RowIndex> body) {
  std::map<RowIndex, std::vector<RowIndex>> titles;
  const auto add_titles = [&](RowIndex begin, RowIndex end, RowIndex data_row) {
    for (RowIndex row = begin; row < end; ++row) {
      if (is_title_without_unit(grid, row) && !grid.get_first_cell(row).starts_with('#'))
        titles[data_row].push_back(row);
    }
  };
  bool repeats_header = grid.is_block;
  for (RowIndex next = header.end; const RowIndex row : body) {
    add_titles(next, row, row);
    for (; next < row; ++next)
      repeats_header |= grid.get_first_cell(next) == grid.get_first_cell(header.first);
    next = row + 1;
  }
  if (repeats_header && !titles.contains(body[0])) add_titles(0, header.first, body[0]);
  return titles;
}

}  // namespace

std::vector<CellGrid> split_blocks(CellGrid grid, const ReadOptions& options,
                                   std::vector<Diagnostic>& notes) {
  const std::size_t first_row =
      std::ranges::lower_bound(grid.row_info, options.header_row.value_or(0), {},
                               &RowInfo::file_row) -
      grid.row_info.begin();
  const std::vector<Block> blocks = grid.has_only_records || options.transpose
                                        ? std::vector<Block>{}
                                        : find_blocks(grid, first_row);
  std::vector<CellGrid> selected;
  if (blocks.size() < 2) {
    selected.push_back(std::move(grid));
    return selected;
  }
  const auto count_numbers = [&](const Block& block) {
    if (is_summary_label(grid.get_first_cell(block.data_row))) return std::size_t{0};
    std::size_t count = 0;  // In a sample of at most 16 rows.
    const std::vector<std::uint32_t> rows = subsample(block.end - block.data_row, 16);
    for (const std::size_t row : rows) {
      count += std::ranges::count(grid.columns, CellType::number, [&](const StringColumn& cells) {
        return classify_cell(cells[block.data_row + row]);
      });
    }
    return count * (block.end - block.data_row) / rows.size();
  };
  const std::vector<std::size_t> sizes = map_to_vector(blocks, count_numbers);
  const Block& main_block =
      blocks[options.header_row ? 0 : std::ranges::max_element(sizes) - sizes.begin()];
  const std::set<std::string> main_names = get_block_names(grid, main_block);
  std::vector<std::string> skipped;
  for (const Block& block : blocks) {
    if (&block != &main_block &&
        (options.header_row || !continues_block(grid, block, main_block, main_names))) {
      skipped.push_back(fmt::format("row {} ({})", grid.row_info[block.name_row].file_row,
                                    quote_truncated(grid.get_first_cell(block.name_row))));
      continue;
    }
    std::vector<RowIndex> rows(block.end - block.begin);
    std::ranges::iota(rows, block.begin);
    selected.push_back(grid.gather_rows(rows));
  }
  for (CellGrid& block : selected) block.is_block = selected.size() > 1;
  selected.front().notes = grid.notes;
  selected.back().lacks_final_newline =
      grid.lacks_final_newline &&
      selected.back().row_info.back().file_row == grid.row_info.back().file_row;
  if (skipped.empty()) return selected;
  notes.push_back(
      make_diagnostic({"skipped_blocks",
                       "{source} holds several tables. Passed over those headed in {header_rows}; "
                       "--header-row chooses."},
                      {{"source", grid.source}, {"header_rows", format_truncated_list(skipped)}}));
  return selected;
}

std::optional<Field> read_block_titles(const CellGrid& grid, const HeaderRows& header,
                                       std::span<const RowIndex> body) {
  if (!grid.is_block && body.size() == grid.row_count() - header.end) return {};
  const std::map<RowIndex, std::vector<RowIndex>> title_rows = find_title_rows(grid, header, body);
  if (!title_rows.contains(body[0])) return {};
  // The first block also has the file's title, and later blocks have the previous block's
  // footnotes.
  const std::size_t row_count = std::ranges::min(
      map_to_vector(title_rows, [](const auto& entry) { return entry.second.size(); }));
  Field field{.header = "block", .role = table::ColumnRole::identifier};
  DecompressionBudget budget(grid.source, body.size());
  std::set<std::string> distinct_titles;
  std::string title;
  for (const RowIndex row : body) {
    if (const auto entry = title_rows.find(row); entry != title_rows.end()) {
      title = join_cells(grid, std::span(entry->second).last(grid.is_block ? 1 : row_count));
      distinct_titles.insert(title);
    }
    budget.consume(title.size());
    field.cells.set_cell(row, title);
  }
  if (distinct_titles.size() < 2 && !grid.is_block) return {};
  return field;
}

}  // namespace thalweg::io
