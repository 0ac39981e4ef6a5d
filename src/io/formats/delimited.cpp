#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "base/error.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/records.hpp"
#include "io/formats/separator.hpp"
#include "io/limits.hpp"
#include "platform/memory.hpp"

namespace thalweg::io {
namespace {

constexpr std::size_t csv_chunk_bytes = 1 << 18;  // Small enough to stay in the CPU cache.

// Removes and returns whole lines from the front of `remaining`, ending after an even number of
// quotation marks.
std::string_view consume_chunk(std::string_view& remaining) {
  std::size_t end = 0;
  bool is_quoted = false;
  do {
    const std::size_t begin = end;
    end = std::min(remaining.find('\n', std::max(end, csv_chunk_bytes)), remaining.size() - 1) + 1;
    const std::string_view added = remaining.substr(begin, end - begin);
    if (added.contains('"')) is_quoted ^= std::ranges::count(added, '"') % 2 == 1;
  } while (is_quoted && end < remaining.size());
  return std::exchange(remaining, remaining.substr(end)).substr(0, end);
}

// Parses chunks in parallel and concatenates them in order. If a chunk ends inside a quoted cell,
// the result has `is_valid` false.
ParsedRecords parse_in_chunks(const std::string& source, std::string_view text, char separator) {
  const double growth_factor = 1.1 * static_cast<double>(text.size()) / csv_chunk_bytes;
  ParsedRecords combined{.grid = {.source = source}};
  // The chunks are owned here, since a pipeline that ends with an exception does not free its
  // items.
  using Chunk = std::pair<std::string_view, ParsedRecords>;
  std::deque<Chunk> chunks;
  const auto read_chunk = [&](tbb::flow_control& flow) {
    if (text.empty()) flow.stop();
    return text.empty() ? nullptr : &chunks.emplace_back(consume_chunk(text), ParsedRecords{});
  };
  const auto parse_chunk = [&](Chunk* chunk) {
    return &(chunk->second = parse_records(source, chunk->first, separator));
  };
  const auto append_chunk = [&](ParsedRecords* parsed) {
    const ParsedRecords chunk = std::move(*parsed);
    combined.grid.append(chunk.grid, combined.count);
    if (combined.count == 0 &&
        growth_factor * combined.grid.row_count() * combined.grid.columns.size() <
            max_table_cells) {
      for (StringColumn& column : combined.grid.columns) column.reserve_scaled(growth_factor);
      platform::reserve_with_huge_pages(
          combined.grid.row_info,
          static_cast<std::size_t>(growth_factor * combined.grid.row_count()));
    }
    combined.count += chunk.count;
    combined.is_valid &= chunk.is_valid;
  };
  using enum tbb::filter_mode;
  tbb::parallel_pipeline(2 * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, Chunk*>(serial_in_order, read_chunk) &
                             tbb::make_filter<Chunk*, ParsedRecords*>(parallel, parse_chunk) &
                             tbb::make_filter<ParsedRecords*, void>(serial_in_order, append_chunk));
  return combined;
}

}  // namespace

CellGrid read_delimited(const std::string& source, std::string_view text) {
  if (trim(text).empty()) return {.source = source};
  const char separator = detect_field_separator(source, text);
  ParsedRecords records{.is_valid = false};
  if (text.size() > csv_chunk_bytes) records = parse_in_chunks(source, text, separator);
  if (!records.is_valid) records = parse_records(source, text, separator);
  if (!records.is_valid) {
    throw_input_error(
        "{}, row {}: a quoted cell is not closed, or has text after its closing quotation mark. "
        "Correct it, or download the file again if it was cut short.",
        source, records.count + 1);
  }
  records.grid.lacks_final_newline = text.back() != '\n' && text.back() != '\r';
  return std::move(records.grid);
}

}  // namespace thalweg::io
