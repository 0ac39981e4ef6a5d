// Parses file bytes into grids. The format is detected from the first bytes, never from the file
// name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "io/cell_grid.hpp"

namespace thalweg::io {

class ZipArchive;
class DecompressionBudget;

// Returns one grid per worksheet, table in a zip or array of JSON records, or one grid for
// delimited text.
std::vector<CellGrid> read_grids(const std::string& source, std::string_view bytes,
                                 std::string_view encoding);

// Returns the index of the first byte of `text` that is NUL or not valid UTF-8.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);

// Returns `bytes` as UTF-8 without a byte-order mark. For any other source encoding, `buffer` owns
// the result, and a note names the encoding.
std::string_view decode_text(const std::string& source, std::string_view bytes,
                             std::string_view encoding, std::string& buffer,
                             std::vector<Diagnostic>& notes);
std::string gunzip(const std::string& source, std::string_view bytes, DecompressionBudget& budget);

CellGrid read_delimited(const std::string& source, std::string_view text);
bool is_json(std::string_view text);
std::vector<CellGrid> read_json(const std::string& source, std::string_view text,
                                DecompressionBudget& budget);
std::vector<CellGrid> read_xlsx(ZipArchive& archive);
std::vector<CellGrid> read_ods(ZipArchive& archive);
std::vector<CellGrid> read_xls(const std::string& source, std::string_view bytes,
                               DecompressionBudget& budget);

}  // namespace thalweg::io
