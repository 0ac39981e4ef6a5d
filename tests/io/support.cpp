#include "io/support.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/describe.hpp"
#include "platform/files.hpp"

namespace thalweg::io {
namespace {

struct ScopedInputDirectory {
  std::filesystem::path directory =
      std::filesystem::temp_directory_path() / fmt::format("thalweg-read-{}", getpid());

  ScopedInputDirectory() { std::filesystem::create_directories(directory); }
  ~ScopedInputDirectory() { std::filesystem::remove_all(directory); }
  std::string get_path(std::size_t index) const { return directory / std::to_string(index); }
};

}  // namespace

table::Table read_table_from_strings(const std::vector<std::string>& contents,
                                     const ReadOptions& options) {
  const ScopedInputDirectory input_directory;
  std::vector<std::string> paths;
  for (const std::string& content : contents)
    platform::write_file(paths.emplace_back(input_directory.get_path(paths.size())), content);
  return read_table(paths, options);
}

table::Table read_table_from_string(const std::string& content, const ReadOptions& options) {
  return read_table_from_strings({content}, options);
}

std::string read_as_tidy_csv(const std::string& content, const ReadOptions& options) {
  return format_tidy_csv(read_table_from_string(content, options));
}

std::string get_read_error(const std::string& content, const ReadOptions& options) {
  try {
    const table::Table table = read_table_from_string(content, options);
    for (const table::Column& column : table.columns) table.require_readable(column);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string format_column_cells(const table::Table& table, std::string_view name) {
  const table::Column& column = table.get_column(name);
  std::vector<std::string> cells;
  cells.reserve(table.row_count());
  for (RowIndex row = 0; row < table.row_count(); ++row)
    cells.push_back(column.format_cell(row).empty() ? "_" : column.format_cell(row));
  return join(cells, " ");
}

std::string repeat_string(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

void PrintTo(const table::Table& table, std::ostream* out) { *out << describe_as_text(table); }

}  // namespace thalweg::io
