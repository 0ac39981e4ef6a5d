#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "io/containers.hpp"
#include "io/read.hpp"

namespace thalweg::io {

// Writes `contents` to temporary files named "0", "1" and so on, and returns the table read from
// them.
table::Table read_table_from_strings(const std::vector<std::string>& contents,
                                     const ReadOptions& options = {});
table::Table read_table_from_string(const std::string& content, const ReadOptions& options = {});

// Returns the output of `thalweg tidy` for `content`.
std::string read_as_tidy_csv(const std::string& content, const ReadOptions& options = {});

// Returns the InputError message from reading `content`, or "accepted" if there is none.
std::string get_read_error(const std::string& content, const ReadOptions& options = {});

// Returns the cells of the column `name`, separated by spaces, with "_" for a missing value.
std::string format_column_cells(const table::Table& table, std::string_view name);

std::string repeat_string(std::string_view text, std::size_t count);

// Matches a table that has a note with `code` and at least the given `arguments`.
inline auto HasNote(
    const std::string& code,
    std::initializer_list<std::pair<std::string, testing::Matcher<std::string>>> arguments = {}) {
  std::vector<testing::Matcher<const Diagnostic&>> matchers{
      testing::Field("code", &Diagnostic::code, code)};
  for (const auto& [name, value] : arguments) {
    matchers.push_back(testing::Field("arguments", &Diagnostic::arguments,
                                      testing::Contains(testing::Pair(name, value))));
  }
  return testing::Field(&table::Table::notes, testing::Contains(testing::AllOfArray(matchers)));
}

void PrintTo(const table::Table& table, std::ostream* out);

}  // namespace thalweg::io
