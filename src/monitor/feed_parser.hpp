#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "monitor/line_source.hpp"
#include "monitor/sample_reader.hpp"

namespace thalweg::monitor {

// Receives a message for the user.
using LogCallback = std::function<void(const Diagnostic&)>;

// Parses lines of delimited text or JSON into samples. Any line may be a new header.
class FeedParser {
 public:
  using RowCallback = std::function<void(const ParsedRows&)>;

  FeedParser(InputSchema schema, io::ReadOptions options, std::string source,
             LogCallback log_message);

  // Passes the parsed rows to `on_rows`, in order and in batches. A line that is invalid, or for
  // which `on_rows` throws InputError, is logged and skipped. Throws InputError only if the first
  // header or first row does not match the schema.
  void read(std::span<const Line> lines, const RowCallback& on_rows);
  // Throws InputError if lines were read, but none was a valid header.
  void require_header_found() const;

  bool is_json() const { return is_json_; }
  std::size_t get_skipped_line_count() const { return skipped_line_count_; }

 private:
  using Reader = std::shared_ptr<const SampleReader>;

  void read_line(const Line& line, const RowCallback& on_rows);
  void read_json(std::string_view text, std::uint32_t line_number, const RowCallback& on_rows);
  bool is_header(const SampleReader& reader, std::size_t column_count) const;
  bool read_header(std::string_view text);
  Reader make_reader(const Strings& headers, const ParseOptions& parse_options);
  void add_row(const Reader& reader, Strings cells, std::uint32_t line_number,
               const RowCallback& on_rows);
  void flush_rows(const RawRows& rows, const RowCallback& on_rows);
  void skip_line(std::uint32_t line_number, std::string_view reason);

  InputSchema schema_;
  io::ReadOptions options_;
  std::string source_;
  LogCallback log_message_;
  Reader header_reader_, pending_reader_;
  Strings previous_text_cells_;  // The previous line, if it had no numbers or dates.
  // Why the first header was rejected. A following row of units may still make it valid.
  std::string header_error_;
  std::size_t column_count_ = 0, skipped_line_count_ = 0;
  char separator_ = ',';
  std::map<Strings, Reader> reader_by_keys_;
  RawRows pending_rows_;  // Not yet passed to the callback.
  bool has_started_ = false, is_json_ = false;
};

}  // namespace thalweg::monitor
