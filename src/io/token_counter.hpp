#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace thalweg::io {

// Counts occurrences of strings, so that one note can report them all.
class TokenCounter {
 public:
  void add(std::string_view text, std::size_t count = 1);
  void add(const TokenCounter& other);

  // Appends a note of `kind` unless the counter is empty. Its arguments are `arguments` and
  // "counts", a list such as `"ND" (3), "BDL" (1)`.
  void report(const DiagnosticKind& kind, std::vector<Diagnostic>& notes,
              std::initializer_list<DiagnosticArgument> arguments = {}) const;

 private:
  std::map<std::string, std::size_t, std::less<>> counts_;
};

// Returns a list such as "a, b, c and 4 more".
std::string format_truncated_list(std::span<const std::string> items);

// Returns text such as "row 7" or "rows 1-3, 9".
std::string format_row_ranges(std::span<const std::uint32_t> file_rows);

// Returns `text` in quotation marks, truncated if it is long.
std::string quote_truncated(std::string_view text);

}  // namespace thalweg::io
