#include "io/layout/certificate_page.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/columns/role.hpp"
#include "io/columns/sample_time.hpp"
#include "io/layout/body.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/layout/transpose.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/numeral.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

enum class HeadingRole { other, unit, limit, annotation };

HeadingRole classify_heading(std::string_view cell) {
  static const water::KeywordSet units(
      "unit, units, UOM, unit of measure, Einheit, unité, unités, unidad, unidades, unidade, "
      "eenheid, enhet, 단위, 单位, 単位");
  static const water::KeywordSet limits(
      "LOD, LOQ, LOR, MDL, RDL, MRL, PQL, EQL, RL, DL, LQ, detection, reporting, quantification, "
      "quantitation, Bestimmungsgrenze, Nachweisgrenze");
  static const water::KeywordSet annotations(
      "method, methods, SOP, CAS, accred, accreditation, accredited, ISO17025, uncertainty, limit, "
      "limits, guideline, guidelines, standard, standards, criteria, criterion, MCL, MAC, EQS, "
      "PCV, Grenzwert, Methode, método");
  if (cell.empty() || cell.size() > 60 || is_digit(cell[0])) return HeadingRole::other;
  const std::vector<std::string> words = water::tokenize(cell);
  if (units.contains(join(words, ""))) return HeadingRole::unit;
  if (limits.contains_any(words)) return HeadingRole::limit;
  return annotations.contains_any(words) || is_non_sampling_header(cell) ? HeadingRole::annotation
                                                                         : HeadingRole::other;
}

constexpr std::size_t max_leading_columns = 10, max_qualifier_size = 3;

// Returns the first row that heads a column of units or of detection limits.
std::optional<std::size_t> find_heading_row(const CellGrid& grid) {
  constexpr std::size_t max_preamble_rows = 60;
  for (std::size_t row = 0; row < std::min(grid.row_count(), max_preamble_rows); ++row) {
    for (std::size_t i = 1; i < std::min(grid.columns.size(), max_leading_columns); ++i) {
      const HeadingRole role = classify_heading(grid.columns[i][row]);
      if (role == HeadingRole::unit || role == HeadingRole::limit) return row;
    }
  }
  return {};
}

std::size_t count_cells_of_type(const StringColumn& cells, std::span<const std::size_t> rows,
                                CellType cell_type) {
  return std::ranges::count(rows, cell_type,
                            [&](std::size_t row) { return classify_cell(cells[row]); });
}

// Returns the leading column that names the most parameters, if it names enough of them. A name
// that the catalogue lacks counts where it has a unit beside it.
std::optional<std::size_t> find_name_column(const CellGrid& grid, const CertificatePage& page,
                                            std::span<const std::size_t> rows) {
  std::size_t best_column = 0, best_count = 0;
  for (std::size_t i = 0; i < std::min(grid.columns.size(), max_leading_columns); ++i) {
    if (classify_heading(grid.columns[i][page.heading_row]) != HeadingRole::other) continue;
    std::set<std::string_view> names;
    for (const std::size_t row : rows) {
      if (mentions_parameter(grid.columns[i][row])) names.insert(grid.columns[i][row]);
    }
    if (names.size() <= best_count) continue;
    best_column = i;
    best_count = names.size();
  }
  const std::size_t named_count = std::ranges::count_if(rows, [&](std::size_t row) {
    const std::string_view name = grid.columns[best_column][row];
    return mentions_parameter(name) || (classify_cell(name) == CellType::word && page.unit_column &&
                                        water::parse_unit(grid.columns[*page.unit_column][row]));
  });
  if (2 * named_count < rows.size()) return {};
  return best_column;
}

// Assigns each column a role in `page`. Returns false if a column shows that the rows are not
// parameters.
bool assign_columns(const CellGrid& grid, std::span<const std::size_t> rows,
                    CertificatePage& page) {
  for (std::size_t i = 0; i < grid.columns.size(); ++i) {
    if (i == page.name_column || i == page.unit_column) continue;
    const StringColumn& cells = grid.columns[i];
    const std::string_view heading = cells[page.heading_row];
    const HeadingRole role = classify_heading(heading);
    if (role == HeadingRole::unit) return false;
    if (role != HeadingRole::other) {
      (role == HeadingRole::limit ? page.limit_columns : page.ignored_columns).push_back(i);
      continue;
    }
    const std::size_t number_count = count_cells_of_type(cells, rows, CellType::number);
    const std::size_t word_count = count_cells_of_type(cells, rows, CellType::word);
    if (count_cells_of_type(cells, rows, CellType::date) > number_count + word_count) return false;
    if (number_count + word_count == 0) continue;
    if (i > page.name_column && number_count >= word_count && !is_summary_label(heading)) {
      page.sample_columns.push_back(i);
    } else if (infer_role_from_header(
                   {.header = std::string(heading), .name = std::string(heading)}) ==
               table::ColumnRole::station) {
      return false;
    } else {
      const bool has_only_codes =
          number_count == 0 && std::ranges::all_of(rows, [&](std::size_t row) {
            return cells[row].size() <= max_qualifier_size;
          });
      (has_only_codes ? page.qualifier_columns : page.ignored_columns).push_back(i);
    }
  }
  return !page.sample_columns.empty();
}

// Finds the row of sample dates. Undated columns before the first date are not samples, and a dated
// column is a sample even if it holds text.
void assign_date_row(const CellGrid& grid, std::size_t begin, std::size_t end,
                     CertificatePage& page) {
  constexpr std::size_t max_rows_below = 6;
  std::vector<std::size_t>& samples = page.sample_columns;
  for (std::size_t row = begin; row < std::min(end, page.heading_row + max_rows_below); ++row) {
    const auto has_date = [&](std::size_t i) { return is_date_cell(grid.columns[i][row]); };
    const std::size_t date_count = std::ranges::count_if(samples, has_date);
    if (2 * date_count < samples.size() + (samples.size() == 2 ? 1 : 0)) continue;
    const auto first = std::ranges::find_if(samples, has_date);
    const auto is_empty = [&](std::size_t i) { return grid.columns[i][row].empty(); };
    // A sample with a blank date still has a cell in the row above.
    const auto last_ignored = std::find_if(samples.begin(), first, [&](std::size_t i) {
      return row > begin && is_empty(i) && !grid.columns[i][row - 1].empty();
    });
    page.ignored_columns.insert(page.ignored_columns.end(), samples.begin(), last_ignored);
    samples.erase(samples.begin(), last_ignored);
    const auto is_text_sample = [&](std::size_t i) {
      return i > page.name_column && has_date(i) &&
             classify_heading(grid.columns[i][page.heading_row]) == HeadingRole::other;
    };
    samples.append_range(filter_to_vector(page.ignored_columns, is_text_sample));
    std::erase_if(page.ignored_columns, is_text_sample);
    std::ranges::sort(samples);
    page.date_row = row;
    return;
  }
}

std::optional<CertificatePage> find_page(const CellGrid& grid, std::size_t begin,
                                         std::size_t heading_row, std::size_t end) {
  constexpr std::size_t max_probe_rows = 200;
  CertificatePage page{.heading_row = heading_row};
  for (std::size_t i = 0; i < grid.columns.size() && !page.unit_column; ++i) {
    if (classify_heading(grid.columns[i][heading_row]) == HeadingRole::unit) page.unit_column = i;
  }
  std::vector<std::size_t> rows;
  for (std::size_t row = heading_row + 1; row < end && rows.size() < max_probe_rows; ++row) {
    if (grid.row_info[row].filled_count > 1 && !is_title_row(grid, row)) rows.push_back(row);
  }
  const std::optional<std::size_t> name_column = find_name_column(grid, page, rows);
  if (!name_column) return {};
  page.name_column = *name_column;
  if (!assign_columns(grid, rows, page)) return {};
  assign_date_row(grid, begin, end, page);
  for (std::size_t row = begin; row < end; ++row) {
    const std::size_t filled_count = std::ranges::count_if(page.sample_columns, [&](std::size_t i) {
      const std::string_view cell = grid.columns[i][row];
      // A cell that ends with ':' is a letterhead's label.
      return classify_cell(cell) != CellType::missing && !cell.ends_with(':');
    });
    if (row > heading_row) {
      if (filled_count > 0) page.result_rows.push_back(row);
    } else if (2 * filled_count >= page.sample_columns.size()) {
      page.metadata_rows.push_back(row);
    }
  }
  return page;
}

// Returns whether `page` is instead a table with one result per row, or one row per station and
// parameter.
bool is_long_table(const CellGrid& grid, const CertificatePage& page) {
  constexpr std::size_t min_undated_rows = 3;
  if (page.date_row && *page.date_row != page.heading_row) return false;
  std::set<std::string_view> names;
  for (const std::size_t row : page.result_rows) names.insert(grid.columns[page.name_column][row]);
  if (4 * names.size() <= 3 * page.result_rows.size()) return true;
  if (page.date_row) return false;
  return page.sample_columns.size() < 2 || names.size() < min_undated_rows ||
         std::ranges::any_of(
             page.sample_columns,
             [&](std::size_t i) { return is_result_heading(grid.columns[i][page.heading_row]); });
}

}  // namespace

bool is_result_heading(std::string_view cell) {
  static const water::KeywordSet words("value, result");
  return words.contains_any(water::tokenize(cell));
}

std::string_view get_metadata_label(const CellGrid& grid, const CertificatePage& page,
                                    std::size_t row) {
  for (std::size_t i = page.sample_columns[0]; i-- > 0;) {
    const std::string_view cell = grid.columns[i][row];
    if (!cell.empty()) return trim(cell.substr(0, cell.find_last_not_of(".:") + 1));
  }
  return {};
}

std::vector<CertificatePage> find_certificate_pages(const CellGrid& grid) {
  constexpr std::size_t max_row_count = 5000;
  const std::optional<std::size_t> first_heading =
      grid.row_count() <= max_row_count ? find_heading_row(grid) : std::nullopt;
  if (!first_heading) return {};
  const auto repeats_heading = [&](std::size_t row) {
    return grid.get_first_cell(row) == grid.get_first_cell(*first_heading) &&
           std::ranges::all_of(grid.columns, [&](const StringColumn& cells) {
             return cells[row] == cells[*first_heading] ||
                    classify_heading(cells[*first_heading]) == HeadingRole::other;
           });
  };
  std::vector<std::size_t> headings;
  for (std::size_t row = *first_heading; row < grid.row_count(); ++row) {
    if (repeats_heading(row)) headings.push_back(row);
  }
  std::vector<CertificatePage> pages;
  for (std::size_t i = 0, begin = 0; i < headings.size(); ++i) {
    std::size_t end = grid.row_count();
    if (i + 1 < headings.size()) {
      // The next page's metadata rows have the labels of rows above the first heading.
      const auto is_preamble = [&](std::size_t row) {
        return std::ranges::contains(make_indices(*first_heading), grid.get_first_cell(row),
                                     [&](std::size_t above) { return grid.get_first_cell(above); });
      };
      for (end = headings[i + 1]; end > headings[i] + 1 && is_preamble(end - 1);) --end;
    }
    std::optional<CertificatePage> page = find_page(grid, begin, headings[i], end);
    if (!page || is_long_table(grid, *page)) return {};
    // Pages that share one heading of dates are blocks, such as one for each station.
    if (i > 0 && page->date_row == page->heading_row) return {};
    pages.push_back(std::move(*page));
    begin = end;
  }
  return pages;
}

}  // namespace thalweg::io
