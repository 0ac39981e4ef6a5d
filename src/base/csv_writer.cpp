#include "base/csv_writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace thalweg {
namespace {

bool has_formula_prefix(std::string_view cell) {
  const std::string_view trimmed = trim(cell);
  return !trimmed.empty() && std::string_view("=+-@").contains(trimmed.front()) &&
         !parse_number(trimmed);
}

void append_number(std::string& bytes, auto number) {
  std::array<char, 32> digits;
  bytes.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

}  // namespace

void CsvWriter::begin_cell() {
  if (std::exchange(is_row_started_, true)) bytes_ += ',';
}

CsvWriter& CsvWriter::write_text(std::string_view cell) {
  begin_cell();
  // A spreadsheet set to another separator would split at a semicolon or a tab.
  const bool needs_quotes = std::ranges::any_of(
      cell, [](char c) { return c == ',' || c == '"' || c == ';' || (c >= '\t' && c <= '\r'); });
  if (needs_quotes) bytes_ += '"';
  if (has_formula_prefix(cell)) bytes_ += '\'';
  for (std::size_t quote_index = 0;
       needs_quotes && (quote_index = cell.find('"')) != std::string_view::npos;) {
    bytes_.append(cell.substr(0, quote_index + 1)) += '"';
    cell.remove_prefix(quote_index + 1);
  }
  bytes_ += cell;
  if (needs_quotes) bytes_ += '"';
  return *this;
}

CsvWriter& CsvWriter::write_texts(std::initializer_list<std::string_view> cells) {
  for (const std::string_view cell : cells) write_text(cell);
  return *this;
}

CsvWriter& CsvWriter::write_number(double cell) {
  begin_cell();
  if (!std::isnan(cell)) append_number(bytes_, cell);
  return *this;
}

CsvWriter& CsvWriter::write_integer(std::size_t cell) {
  begin_cell();
  append_number(bytes_, cell);
  return *this;
}

CsvWriter& CsvWriter::write_raw_cells(std::string_view csv_text) {
  begin_cell();
  bytes_ += csv_text;
  return *this;
}

void CsvWriter::write_rows(std::size_t row_count, std::size_t block_size,
                           const std::function<void(CsvWriter&, std::size_t)>& write_row) {
  std::vector<std::string> blocks((row_count + block_size - 1) / block_size);
  parallel_for_blocks(row_count, block_size, [&](std::size_t begin, std::size_t end) {
    CsvWriter block_writer;
    for (std::size_t i = begin; i < end; ++i) write_row(block_writer, i);
    blocks[begin / block_size] = block_writer.release();
  });
  std::size_t size = bytes_.size();
  for (const std::string& block_text : blocks) size += block_text.size();
  bytes_.reserve(size);
  for (std::string& block_text : blocks) bytes_ += std::string(std::move(block_text));
}

void CsvWriter::end_row() {
  bytes_ += '\n';
  is_row_started_ = false;
}

}  // namespace thalweg
