#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "platform/file_follower.hpp"

namespace thalweg::monitor {

inline constexpr std::size_t max_line_length = 1 << 16;

struct Line {
  std::uint32_t number;  // 1-based within each file.
  std::string text;
  const char* error = nullptr;  // Why the line is unusable, or null.
};

// Reads lines from a stream until it ends, or follows a file as it grows and across rotations.
class LineSource {
 public:
  // "-" is standard input. Throws InputError if `path` cannot be opened.
  explicit LineSource(std::string path) : file_(std::move(path)) {}

  // Returns a batch of the complete, non-blank lines that are available. Does not block.
  std::vector<Line> read();
  // Whether the last `read` found nothing new.
  bool is_idle() const { return is_idle_; }
  // Blocks for a short poll timeout, or until a stream has more input.
  void wait() const { file_.wait_for_input(); }
  bool has_ended() const { return file_.has_ended(); }
  std::string name() const { return file_.get_name(); }

 private:
  bool read_block(std::vector<Line>& lines);
  void split_lines(std::string_view bytes, std::vector<Line>& lines);
  void end_line(std::vector<Line>& lines, const char* error = nullptr);
  void reopen(std::vector<Line>& lines);

  platform::FileFollower file_;
  bool is_idle_ = false, is_after_carriage_return_ = false;
  std::string partial_line_;
  std::uint32_t line_count_ = 0;
};

}  // namespace thalweg::monitor
