#include "io/formats/separator.hpp"

#include <algorithm>
#include <map>

#include "io/formats/records.hpp"

namespace thalweg::io {
namespace {

std::size_t find_line_end(std::string_view text, std::size_t start) {
  return std::min(text.find_first_of("\r\n", start), text.size() - 1) + 1;
}

// Returns the first lines after any comments, enough to outnumber a logger's preamble.
std::string_view sample_leading_lines(std::string_view text) {
  constexpr std::size_t max_line_count = 400, max_sample_bytes = 1 << 18;
  for (std::string_view rest = text; (rest = trim(rest)).starts_with('#');) {
    text = rest;  // The last comment may be the header.
    rest.remove_prefix(find_line_end(rest, 0));
  }
  std::size_t end = 0;
  for (std::size_t line = 0; line < max_line_count && end < std::min(text.size(), max_sample_bytes);
       ++line) {
    end = find_line_end(text, end);
  }
  return text.substr(0, end);
}

// Returns the fraction of lines that have the most frequent cell count above one.
double compute_width_consistency(const std::string& source, std::string_view sample, char separator,
                                 std::size_t line_count) {
  if (!sample.contains(separator)) return 0;
  std::map<std::uint32_t, std::size_t> width_counts;
  std::size_t max_count = 0;
  const ParsedRecords records = parse_records(source, sample, separator);
  if (records.is_valid) line_count = std::max<std::size_t>(records.count, 1);
  for (const RowInfo& line : records.grid.row_info) {
    if (line.width > 1) max_count = std::max(max_count, ++width_counts[line.width]);
  }
  return static_cast<double>(max_count) / static_cast<double>(line_count);
}

}  // namespace

char detect_field_separator(const std::string& source, std::string_view text) {
  if (text.starts_with("sep=") && find_line_end(text, 0) == 6) return text[4];
  const std::string_view sample = sample_leading_lines(text);
  const std::size_t line_count =
      std::max({std::ranges::count(sample, '\n'), std::ranges::count(sample, '\r'), 1L});
  char best_separator = ',';
  double best_consistency = 0;
  // The comma comes last and loses ties, since it is also a decimal separator.
  for (const char separator : {'\t', ';', '|', ','}) {
    const double consistency = compute_width_consistency(source, sample, separator, line_count);
    if (consistency <= best_consistency) continue;
    best_separator = separator;
    best_consistency = consistency;
  }
  // Spaces are common inside cells, so they are the separator only if no other fits.
  return best_consistency < 0.1 && compute_width_consistency(source, sample, ' ', line_count) > 0.7
             ? ' '
             : best_separator;
}

}  // namespace thalweg::io
