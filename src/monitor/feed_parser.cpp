#include "monitor/feed_parser.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/records.hpp"
#include "io/formats/separator.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/number_format_detection.hpp"
#include "water/unit.hpp"

namespace thalweg::monitor {
namespace {

// A logger's preamble is typically tens of lines.
constexpr std::size_t max_preamble_line_count = 200, max_cached_reader_count = 64;

// An error that every later line would also cause.
struct FatalFeedError : InputError {
  using InputError::InputError;
};

Strings split_cells(std::string_view text, char separator) {
  const io::ParsedRecords records = io::parse_records("the line", text, separator);
  if (!records.is_valid) throw_input_error("a quoted cell is not closed");
  Strings cells(records.grid.row_info.empty() ? 0 : records.grid.row_info[0].width);
  for (std::size_t i = 0; i < std::min(cells.size(), records.grid.columns.size()); ++i)
    cells[i] = records.grid.columns[i][0];
  return cells;
}

std::string_view decode_line(std::string_view bytes, std::string_view encoding,
                             std::string& buffer) try {
  std::vector<Diagnostic> ignored;
  return io::decode_text("", bytes, encoding, buffer, ignored);
} catch (const InputError&) {
  throw_input_error("it is not text, or needs another --encoding");
}

bool has_value(const Strings& cells) {
  return std::ranges::any_of(cells, [](const std::string& cell) {
    return parse_number(cell) || io::classify_cell(cell) == io::CellType::date;
  });
}

bool has_only_text(const Strings& cells) {
  const auto cell_types = map_to_vector(cells, io::classify_cell);
  return std::ranges::contains(cell_types, io::CellType::word) &&
         std::ranges::none_of(cell_types, io::is_value_type);
}

// Many loggers write a row of units under the names. Returns `names` merged with the units if
// `line` is such a row, and otherwise `line`.
Strings merge_unit_row(const Strings& names, Strings line) {
  const auto is_unit = [](const std::string& cell) { return water::parse_unit(cell).has_value(); };
  const auto non_empty_count = std::ssize(line) - std::ranges::count(line, "");
  if (names.size() != line.size() || 3 * std::ranges::count_if(line, is_unit) <= non_empty_count)
    return line;
  for (std::size_t i = 0; i < line.size(); ++i)
    line[i] = is_unit(line[i]) ? fmt::format("{} ({})", names[i], line[i]) : names[i];
  return line;
}

ParseOptions make_parse_options(const io::ReadOptions& options, char separator) {
  using enum io::SeparatorRole;
  return {options, io::find_declared_number_format(options.decimal)
                       .value_or(io::NumberFormat{decimal, separator == ';' ? decimal : unknown})};
}

}  // namespace

FeedParser::FeedParser(InputSchema schema, io::ReadOptions options, std::string source,
                       LogCallback log_message)
    : schema_(std::move(schema)),
      options_(std::move(options)),
      source_(std::move(source)),
      log_message_(std::move(log_message)) {}

void FeedParser::skip_line(std::uint32_t line_number, std::string_view reason) {
  ++skipped_line_count_;
  if (reason.ends_with('.')) reason.remove_suffix(1);
  log_message_(make_diagnostic({"line_skipped", "{source}, line {line} was passed over: {reason}."},
                               {{"source", source_}, {"line", line_number}, {"reason", reason}}));
}

void FeedParser::require_header_found() const {
  if (!has_started_ && header_reader_) return header_reader_->require_all_columns();
  if (!has_started_ && !header_error_.empty()) throw_input_error("{}", header_error_);
  if (has_started_ || skipped_line_count_ == 0) return;
  throw_input_error(
      "{} has no header or JSON object that names a column of the model, such as \"{}\".", source_,
      (schema_.required_columns.empty() ? schema_.targets : schema_.required_columns)
          .front()
          .header);
}

FeedParser::Reader FeedParser::make_reader(const Strings& headers,
                                           const ParseOptions& parse_options) {
  try {
    auto reader = std::make_shared<const SampleReader>(schema_, headers, parse_options, source_,
                                                       SampleReader::Purpose::watching);
    if (!has_started_) std::ranges::for_each(reader->notes(), log_message_);
    return reader;
  } catch (const InputError& error) {
    if (!has_started_) header_error_ = error.what();
    throw;
  }
}

// A log message such as "pH calibrated" also names a column, and must not replace the header.
bool FeedParser::is_header(const SampleReader& reader, std::size_t column_count) const {
  const std::size_t missing_count = reader.get_missing_columns().size(),
                    required_count = schema_.required_columns.size();
  if (!reader.has_any_column() || 2 * missing_count > required_count) return false;
  if (missing_count == 0 || !header_reader_) return true;
  if (!has_started_) return missing_count < header_reader_->get_missing_columns().size();
  return column_count == column_count_ ||
         (2 * missing_count < required_count && column_count + missing_count >= column_count_);
}

bool FeedParser::read_header(std::string_view text) {
  const char separator = io::detect_field_separator(source_, text);
  const Strings cells = split_cells(text, separator);
  if (has_value(cells)) return false;
  const Strings headers = merge_unit_row(std::exchange(previous_text_cells_, cells), cells);

  // If this header is rejected, the rows under it must not be parsed with the previous header.
  const Reader previous_reader =
      headers.size() == column_count_ ? std::exchange(header_reader_, nullptr) : header_reader_;
  const Reader reader = make_reader(headers, make_parse_options(options_, separator));
  header_reader_ = previous_reader;
  if (!is_header(*reader, headers.size())) return false;
  header_reader_ = reader;
  separator_ = separator;
  column_count_ = headers.size();
  if (has_started_ && !reader->get_missing_columns().empty()) {
    log_message_(make_diagnostic(
        {"feed_columns_missing", "{source} no longer has: {columns}."},
        {{"source", source_},
         {"columns",
          join(map_to_vector(reader->get_missing_columns(), &features::FeatureEncoder::header))}}));
  }
  return true;
}

void FeedParser::read_json(std::string_view text, std::uint32_t line_number,
                           const RowCallback& on_rows) {
  std::optional<NamedCells> row = parse_json_line(text);
  if (!row) throw_input_error("it is not a whole JSON object");
  if (reader_by_keys_.size() >= max_cached_reader_count) reader_by_keys_.clear();
  Reader& reader = reader_by_keys_[row->headers];
  try {
    if (!reader) reader = make_reader(row->headers, {options_});
  } catch (const InputError& error) {
    if (has_started_) throw;
    throw FatalFeedError(error.what());
  }
  if (!reader->has_any_column()) throw_input_error("it names no column of the model");
  is_json_ |= !has_started_;
  add_row(reader, std::move(row->cells), line_number, on_rows);
}

void FeedParser::read_line(const Line& line, const RowCallback& on_rows) {
  if (line.error != nullptr) throw_input_error("{}", line.error);
  std::string buffer;
  const std::string_view text = decode_line(line.text, options_.encoding, buffer);
  if (trim(text).starts_with('{')) return read_json(text, line.number, on_rows);
  Strings cells = header_reader_ ? split_cells(text, separator_) : Strings{};
  const bool is_data_row = cells.size() == column_count_ && has_value(cells);
  if (!is_data_row && read_header(text)) return;
  previous_text_cells_.clear();
  if (!header_reader_ && !has_started_ && !header_error_.empty())
    throw FatalFeedError(header_error_);
  if (!header_reader_) throw_input_error("no header has named the model's columns yet");
  if (cells.empty()) return;
  if (!is_data_row && has_only_text(cells) &&
      !std::ranges::all_of(schema_.required_columns, &features::FeatureEncoder::is_category))
    throw_input_error("it has only words");
  if (cells.size() != column_count_)
    throw_input_error("it has {}, and the header has {}", format_count(cells.size(), "cell"),
                      column_count_);
  add_row(header_reader_, std::move(cells), line.number, on_rows);
}

void FeedParser::add_row(const Reader& reader, Strings cells, std::uint32_t line_number,
                         const RowCallback& on_rows) {
  try {
    if (!has_started_ && reader == header_reader_) reader->require_all_columns();
    if (!has_started_) reader->require_date_order(cells);
  } catch (const InputError& error) {
    throw FatalFeedError(error.what());
  }
  has_started_ |= has_value(cells);
  if (reader != pending_reader_) flush_rows(std::exchange(pending_rows_, {}), on_rows);
  pending_reader_ = reader;
  pending_rows_.cells.push_back(std::move(cells));
  pending_rows_.line_numbers.push_back(line_number);
}

void FeedParser::flush_rows(const RawRows& rows, const RowCallback& on_rows) {
  if (rows.cells.empty()) return;
  try {
    on_rows(pending_reader_->read(rows));
  } catch (const FatalFeedError&) {
    throw;
  } catch (const InputError& error) {
    if (rows.cells.size() == 1) return skip_line(rows.line_numbers[0], error.what());
    for (std::size_t i = 0; i < rows.cells.size(); ++i)
      flush_rows({{rows.cells[i]}, {rows.line_numbers[i]}}, on_rows);
  }
}

void FeedParser::read(std::span<const Line> lines, const RowCallback& on_rows) {
  for (const Line& line : lines) {
    try {
      read_line(line, on_rows);
    } catch (const FatalFeedError&) {
      throw;
    } catch (const InputError& error) {
      if (has_started_ || header_error_ != error.what()) skip_line(line.number, error.what());
    }
    if (skipped_line_count_ > max_preamble_line_count) require_header_found();
  }
  flush_rows(std::exchange(pending_rows_, {}), on_rows);
}

}  // namespace thalweg::monitor
