#include "io/token_counter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "water/header_parser.hpp"

namespace thalweg::io {

void TokenCounter::add(std::string_view text, std::size_t count) {
  auto entry = counts_.find(text);
  if (entry == counts_.end()) entry = counts_.emplace(text, 0).first;
  entry->second += count;
}

void TokenCounter::add(const TokenCounter& other) {
  for (const auto& [text, count] : other.counts_) add(text, count);
}

void TokenCounter::report(const DiagnosticKind& kind, std::vector<Diagnostic>& notes,
                          std::initializer_list<DiagnosticArgument> arguments) const {
  if (counts_.empty()) return;
  std::vector<std::pair<std::string, std::size_t>> ranked(counts_.begin(), counts_.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  std::vector<std::string> items;
  items.reserve(ranked.size());
  for (const auto& [text, count] : ranked) {
    items.push_back(fmt::format("{} ({})", quote_truncated(text), count));
  }
  notes.push_back(make_diagnostic(kind, arguments));
  notes.back().arguments["counts"] = format_truncated_list(items);
}

std::string format_truncated_list(std::span<const std::string> items) {
  constexpr std::size_t max_listed_count = 15;
  if (items.size() <= max_listed_count) return join(items);
  return fmt::format("{} and {} more", join(items.first(max_listed_count)),
                     items.size() - max_listed_count);
}

std::string format_row_ranges(std::span<const std::uint32_t> file_rows) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < file_rows.size(); first = ++last) {
    while (last + 1 < file_rows.size() && file_rows[last + 1] == file_rows[last] + 1) ++last;
    ranges.push_back(first == last ? fmt::format("{}", file_rows[first])
                                   : fmt::format("{}-{}", file_rows[first], file_rows[last]));
  }
  return (file_rows.size() == 1 ? "row " : "rows ") + format_truncated_list(ranges);
}

std::string quote_truncated(std::string_view text) {
  return fmt::format("\"{}\"", water::truncate_utf8(text, 73));
}

}  // namespace thalweg::io
