#include "io/layout/certificate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/layout/certificate_page.hpp"
#include "io/layout/transpose.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/result.hpp"
#include "io/parse/stored_number.hpp"
#include "io/token_counter.hpp"
#include "water/header_parser.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

// Assigns indices to keys in order of first appearance. Equal keys get different indices within a
// page, and share indices across pages.
class PageKeyIndex {
 public:
  void start_page() { occurrences_.clear(); }
  std::size_t get_index(const std::string& key) {
    return indices_.try_emplace({key, occurrences_[key]++}, indices_.size()).first->second;
  }

 private:
  std::map<std::string, std::size_t> occurrences_;
  std::map<std::pair<std::string, std::size_t>, std::size_t> indices_;
};

std::string make_metadata_header(const CellGrid& grid, const CertificatePage& page,
                                 std::size_t row) {
  const std::string_view label = row == page.heading_row ? "" : get_metadata_label(grid, page, row);
  if (!label.empty()) return water::truncate_utf8(label);
  return row == page.date_row ? "date" : "sample";
}

std::string make_result_header(const CellGrid& grid, const CertificatePage& page, std::size_t row) {
  const std::string_view parameter_name = grid.columns[page.name_column][row];
  if (parameter_name.empty()) return make_metadata_header(grid, page, row);
  std::string name = water::truncate_utf8(unmark_stored_number(parameter_name));
  const std::string_view unit = page.unit_column ? grid.columns[*page.unit_column][row] : "";
  if (classify_cell(unit) != CellType::word || water::is_unitless(unit) ||
      water::parse_unit(water::parse_header(name).unit))
    return name;
  return fmt::format("{} ({})", name, unit);
}

// Returns the highest detection limit in `row`, or an empty string.
std::string find_detection_limit(const CellGrid& grid, const CertificatePage& page,
                                 std::size_t row) {
  std::string limit;
  double max_value = 0;
  for (const std::size_t i : page.limit_columns) {
    std::string_view cell = grid.columns[i][row];
    if (cell.starts_with('<')) cell = trim(cell.substr(1));
    const std::optional<ParsedResult> parsed = parse_result(cell, {});
    if (!parsed || !parsed->measurement.is_detected() || parsed->measurement.low <= max_value)
      continue;
    max_value = parsed->measurement.low;
    limit = cell;
  }
  return limit;
}

// Returns the result with its qualifier, and with the row's limit if it is a bare non-detect.
std::string format_certificate_result(const CellGrid& grid, const CertificatePage& page,
                                      std::size_t row, std::size_t column) {
  std::string result(grid.columns[column][row]);
  const auto get_qualifier = [&](std::size_t i) {
    return std::ranges::contains(page.qualifier_columns, i) ? grid.columns[i][row] : "";
  };
  const auto is_sign = [](std::string_view cell) { return cell == "<" || cell == ">"; };
  const std::string_view left_qualifier = get_qualifier(column - 1),
                         right_qualifier = get_qualifier(column + 1);
  const bool is_next_sign =
      is_sign(right_qualifier) && std::ranges::contains(page.sample_columns, column + 2);
  if (result.empty()) return result;
  if (is_sign(left_qualifier)) return std::string(left_qualifier) + result;
  if (is_sign(right_qualifier) && !is_next_sign) return std::string(right_qualifier) + result;
  if (is_non_detect_token(result)) {
    const std::optional<ParsedResult> parsed = parse_result(result, {});
    const std::string limit = find_detection_limit(grid, page, row);
    if (parsed && std::isnan(parsed->measurement.high) && !limit.empty()) return '<' + limit;
    return result;
  }
  if (!is_next_sign && classify_cell(right_qualifier) == CellType::word)
    return fmt::format("{} {}", unmark_stored_number(result), right_qualifier);
  return result;
}

struct CertificateTable {
  std::vector<std::string> headers;
  std::vector<std::map<std::size_t, std::string>> samples;  // Each maps a header's index to a cell.
  std::vector<std::size_t> file_columns;                    // Of each sample, on its first page.
  PageKeyIndex header_index, sample_index;

  void add_page(const CellGrid& grid, const CertificatePage& page);
};

void CertificateTable::add_page(const CellGrid& grid, const CertificatePage& page) {
  header_index.start_page();
  sample_index.start_page();
  std::vector<std::size_t> metadata_rows = page.metadata_rows;
  if (is_result_heading(grid.columns[page.sample_columns[0]][page.heading_row]))
    std::erase(metadata_rows, page.heading_row);
  const std::vector<std::size_t> sample_indices =
      map_to_vector(page.sample_columns, [&](std::size_t column) {
        std::string key;
        for (const std::size_t row : metadata_rows) key.append(grid.columns[column][row]) += '\n';
        const std::size_t index = sample_index.get_index(key);
        if (index == samples.size()) {
          samples.emplace_back();
          file_columns.push_back(column);
        }
        return index;
      });
  const auto add_row = [&](const std::string& header, auto get_cell) {
    const std::size_t index = header_index.get_index(header);
    if (index == headers.size()) headers.push_back(header);
    for (std::size_t i = 0; i < sample_indices.size(); ++i) {
      std::string cell(get_cell(page.sample_columns[i]));
      if (!cell.empty()) samples[sample_indices[i]][index] = std::move(cell);
    }
  };
  for (const std::size_t row : metadata_rows) {
    add_row(make_metadata_header(grid, page, row),
            [&](std::size_t column) { return grid.columns[column][row]; });
  }
  for (const std::size_t row : page.result_rows) {
    add_row(make_result_header(grid, page, row),
            [&](std::size_t column) { return format_certificate_result(grid, page, row, column); });
  }
}

void note_ignored_columns(const CellGrid& grid, const CertificatePage& page,
                          std::vector<Diagnostic>& notes) {
  std::vector<std::string> headings;
  for (const std::size_t i : page.ignored_columns) {
    const std::string_view heading = grid.columns[i][page.heading_row];
    headings.push_back(heading.empty() ? fmt::format("column {}", i + 1)
                                       : quote_truncated(heading));
  }
  if (headings.empty()) return;
  notes.push_back(
      make_diagnostic({"non_sample_columns", "Left out columns that are not samples: {columns}."},
                      {{"columns", format_truncated_list(headings)}}));
}

}  // namespace

std::optional<CellGrid> transpose_certificate(const CellGrid& grid, const ReadOptions& options) {
  if (grid.has_only_records || options.header_row ||
      (options.long_columns != "auto" && !options.transpose))
    return {};
  const std::vector<CertificatePage> pages = find_certificate_pages(grid);
  if (pages.empty()) return {};
  if (!pages[0].date_row && !options.transpose) throw_ambiguous_orientation(grid);
  CertificateTable table;
  for (const CertificatePage& page : pages) table.add_page(grid, page);
  CellGrid transposed = make_transposed_grid(grid);
  transposed.has_only_records = true;
  note_ignored_columns(grid, pages[0], transposed.notes);
  for (std::size_t i = 0; i < table.headers.size(); ++i)
    transposed.set_cell(1, i, table.headers[i]);
  // File rows must ascend, so each page's numbering continues from the previous page.
  std::size_t file_row = 1;
  for (std::size_t i = 0; i < table.samples.size(); ++i) {
    file_row = std::max(file_row, table.file_columns[i]) + 1;
    for (const auto& [index, cell] : table.samples[i]) transposed.set_cell(file_row, index, cell);
  }
  return transposed;
}

}  // namespace thalweg::io
