#include <fmt/format.h>

#include <algorithm>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/column_profile.hpp"
#include "io/describe.hpp"
#include "io/token_counter.hpp"
#include "table/time.hpp"

namespace thalweg::io {
namespace {

std::string format_value_range(const table::Column& column, const ColumnProfile& profile) {
  if (std::isnan(profile.min_value)) return {};
  if (column.type == table::ColumnType::number)
    return fmt::format("{:.8g} to {:.8g}", profile.min_value, profile.max_value);
  if (column.type == table::ColumnType::time) {
    return fmt::format("{} to {}", table::format_time_compact(profile.min_value),
                       table::format_time_compact(profile.max_value));
  }
  return fmt::format("{}, such as {}", format_count(column.labels.size(), "label"),
                     quote_truncated(column.labels[static_cast<std::size_t>(profile.min_value)]));
}

std::string format_column_table(const table::Table& table,
                                const std::vector<ColumnProfile>& profiles) {
  constexpr std::size_t max_width = 56;
  std::size_t name_width = 6, unit_width = 4;
  for (const table::Column& column : table.columns) {
    name_width = std::max(name_width, std::min(column.name.size(), max_width));
    unit_width = std::max(unit_width, std::min(column.unit.size(), max_width / 4));
  }
  std::string text;
  const auto add_line = [&](const auto& name, const auto& unit, const auto&... rest) {
    text += trim(fmt::format("{:{}}  {:{}}  {:8}  {:11}  {:>7}  {:>8}  {}", name, name_width, unit,
                             unit_width, rest...));
    text += '\n';
  };
  add_line("Column", "Unit", "Kind", "Role", "Values", "Censored", "Range");
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    const table::Column& column = table.columns[i];
    add_line(column.name, column.unit, profiles[i].kind, profiles[i].role, profiles[i].filled_count,
             column.censored.empty() ? "" : std::to_string(column.censored.size()),
             format_value_range(column, profiles[i]));
  }
  return text;
}

std::string format_section(std::string_view title, std::span<const Diagnostic> diagnostics) {
  const std::vector<std::string> items = map_to_vector(diagnostics, format_message);
  return items.empty() ? "" : fmt::format("\n{}\n- {}\n", title, join(items, "\n- "));
}

}  // namespace

std::string describe_as_text(const table::Table& table) {
  const std::vector<ColumnProfile> profiles = compute_column_profiles(table);
  std::vector<Diagnostic> warnings;
  for (const ColumnProfile& profile : profiles)
    warnings.insert(warnings.end(), profile.warnings.begin(), profile.warnings.end());
  std::string text = fmt::format(
      "{}: {}, {}\n\n{}{}{}", table.source, format_count(table.row_count(), "sample"),
      format_count(table.columns.size(), "column"), format_column_table(table, profiles),
      format_section("How it was read", table.notes), format_section("Worth a look", warnings));
  // Replaces control characters, so that the file's text cannot inject terminal escape sequences.
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' && byte != '\n'; }, ' ');
  return text;
}

}  // namespace thalweg::io
