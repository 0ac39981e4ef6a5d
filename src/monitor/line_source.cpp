#include "monitor/line_source.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace thalweg::monitor {

void LineSource::end_line(std::vector<Line>& lines, const char* error) {
  ++line_count_;
  if (partial_line_.size() > max_line_length) {
    lines.push_back({line_count_, "", "it is longer than 64 kB"});
  } else if (!trim(partial_line_).empty()) {
    lines.push_back({line_count_, partial_line_, error});
  }
  partial_line_.clear();
}

void LineSource::split_lines(std::string_view bytes, std::vector<Line>& lines) {
  while (!bytes.empty()) {
    const std::size_t end =
        std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; }) - bytes.begin();
    if (partial_line_.size() <= max_line_length) partial_line_ += bytes.substr(0, end);
    const bool was_after_carriage_return =
        std::exchange(is_after_carriage_return_, end < bytes.size() && bytes[end] == '\r');
    if (end == bytes.size()) return;
    if (!was_after_carriage_return || end > 0 || bytes[0] != '\n') end_line(lines);
    bytes.remove_prefix(end + 1);
  }
}

bool LineSource::read_block(std::vector<Line>& lines) {
  if (file_.has_ended()) return false;
  const std::string bytes = file_.read_block();
  split_lines(bytes, lines);
  if (file_.has_ended()) end_line(lines);
  return !bytes.empty();
}

void LineSource::reopen(std::vector<Line>& lines) {
  // A header alone does not show that the new file continues the old one.
  if (!file_.reopen(/*can_resume=*/line_count_ > 1)) return;
  end_line(lines, "its file ended in the middle of it");
  line_count_ = 0;
}

std::vector<Line> LineSource::read() {
  constexpr std::size_t max_lines_per_read = 2048, max_blocks_per_read = 16;
  std::vector<Line> lines;
  if (file_.was_rewritten()) reopen(lines);
  const bool is_replaced = file_.was_replaced();
  std::size_t block_count = 0;
  while (lines.size() < max_lines_per_read && block_count < max_blocks_per_read &&
         read_block(lines))
    ++block_count;
  is_idle_ = block_count == 0;
  if (is_idle_ && is_replaced) reopen(lines);
  return lines;
}

}  // namespace thalweg::monitor
