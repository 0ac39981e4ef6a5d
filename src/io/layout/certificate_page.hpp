// Finds the roles of the rows and columns of a laboratory certificate.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "io/cell_grid.hpp"

namespace thalweg::io {

// One heading row and the rows that belong to it. All members are indices into the grid.
struct CertificatePage {
  std::size_t heading_row = 0, name_column = 0;
  std::optional<std::size_t> unit_column;
  std::vector<std::size_t> limit_columns, sample_columns, qualifier_columns, ignored_columns;
  std::vector<std::size_t> metadata_rows, result_rows;
  std::optional<std::size_t> date_row;
};

// Returns no pages if the grid is not a certificate.
std::vector<CertificatePage> find_certificate_pages(const CellGrid& grid);

// Returns the last cell of `row` that precedes the samples, without a trailing colon.
std::string_view get_metadata_label(const CellGrid& grid, const CertificatePage& page,
                                    std::size_t row);

// Returns true for headings such as "Result" and "Value".
bool is_result_heading(std::string_view cell);

}  // namespace thalweg::io
