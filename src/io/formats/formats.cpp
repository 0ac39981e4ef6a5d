#include "io/formats/formats.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "io/formats/archive.hpp"
#include "io/formats/workbook.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

bool is_zip(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

std::vector<CellGrid> read_text(const std::string& source, std::string_view bytes,
                                std::string_view encoding, DecompressionBudget& budget) {
  for (const std::string_view signature : {"%PDF", "\x89PNG", "<?xml", "<html", "<!DOC"}) {
    if (bytes.starts_with(signature)) {
      throw_input_error("{} is not delimited text, JSON or a workbook. Save it as CSV or xlsx.",
                        source);
    }
  }
  std::vector<Diagnostic> notes;
  std::string converted;
  const std::string_view text = decode_text(source, bytes, encoding, converted, notes);
  std::vector<CellGrid> grids;
  if (is_json(text)) {
    grids = read_json(source, text, budget);
  } else {
    grids.push_back(read_delimited(source, text));
  }
  grids.front().notes = std::move(notes);
  return grids;
}

// Reads any format except a zip of files, so that archives cannot nest without bound.
std::vector<CellGrid> read_document(const std::string& source, std::string_view bytes,
                                    std::string_view encoding, DecompressionBudget& budget) {
  if (bytes.starts_with("\xd0\xcf\x11\xe0")) return read_xls(source, bytes, budget);
  if (is_zip(bytes)) {
    ZipArchive archive(source, bytes, budget);
    if (archive.has_member("xl/workbook.xml")) return read_xlsx(archive);
    if (archive.has_member("content.xml")) return read_ods(archive);
    throw_input_error("{} is not an xlsx or ods workbook. Save it as one, or as CSV.", source);
  }
  return read_text(source, bytes, encoding, budget);
}

bool has_table_extension(const std::filesystem::path& member) {
  static const water::KeywordSet extensions(
      "csv, tsv, tab, txt, dat, rdb, json, jsonl, geojson, xlsx, xlsm, xls, ods");
  return extensions.matches(member.extension().string()) &&
         !member.filename().string().starts_with('.');
}

std::vector<CellGrid> read_members(ZipArchive& archive, std::string_view encoding) {
  std::vector<CellGrid> grids;
  for (const std::string& member : archive.list_members()) {
    if (!has_table_extension(member)) continue;
    const std::string name = water::truncate_utf8(member), source = archive.source() + '/' + name;
    for (CellGrid& grid :
         read_document(source, archive.read_member(member), encoding, archive.budget())) {
      if (!grid.is_workbook) archive.budget().consume(compute_empty_cell_bytes(grid));
      grid.name = grid.name.empty() ? name : fmt::format("{}/{}", name, grid.name);
      grids.push_back(std::move(grid));
    }
    check_count(archive.source(), grids.size(), max_sheet_count, "tables");
  }
  if (grids.empty())
    throw_input_error("{} holds no table. Give a CSV file or a workbook.", archive.source());
  return grids;
}

}  // namespace

std::vector<CellGrid> read_grids(const std::string& source, std::string_view bytes,
                                 std::string_view encoding) {
  DecompressionBudget budget(source, bytes.size());
  std::string decompressed;
  if (bytes.starts_with("\x1f\x8b")) bytes = decompressed = gunzip(source, bytes, budget);
  if (is_zip(bytes)) {
    ZipArchive archive(source, bytes, budget);
    if (!archive.has_member("[Content_Types].xml") && !archive.has_member("content.xml")) {
      return read_members(archive, encoding);
    }
  }
  return read_document(source, bytes, encoding, budget);
}

}  // namespace thalweg::io
