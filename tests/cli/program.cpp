#include "program.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "base/csv_writer.hpp"
#include "base/measurement.hpp"
#include "base/random.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"
#include "table/time.hpp"

namespace thalweg {
namespace {

std::vector<std::string> split_csv_line(const std::string& line) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') is_quoted = !is_quoted;
    if (line[i] == ',' && !is_quoted) {
      cells.emplace_back();
    } else if (line[i] != '"' || (is_quoted && i > 0 && line[i - 1] == '"')) {
      cells.back() += line[i];
    }
  }
  return cells;
}

}  // namespace

Records parse_csv(const std::string& text) {
  std::istringstream lines(text);
  std::string line;
  std::getline(lines, line);
  const std::vector<std::string> headers = split_csv_line(line);
  Records records;
  while (std::getline(lines, line)) {
    const std::vector<std::string> cells = split_csv_line(line);
    EXPECT_EQ(cells.size(), headers.size()) << line;
    Record& record = records.emplace_back();
    for (std::size_t i = 0; i < headers.size(); ++i) record[headers[i]] = cells.at(i);
  }
  return records;
}

std::string format_csv(const std::vector<std::string>& headers, const Records& records) {
  CsvWriter writer;
  for (const std::string& header : headers) writer.write_text(header);
  writer.end_row();
  for (const Record& record : records) {
    for (const std::string& header : headers) writer.write_text(record.at(header));
    writer.end_row();
  }
  return writer.release();
}

Records filter_records(const Records& records, const Record& values) {
  Records matches;
  std::ranges::copy_if(records, std::back_inserter(matches),
                       [&](const Record& record) { return std::ranges::includes(record, values); });
  return matches;
}

std::vector<std::string> get_text_column(const Records& records, const std::string& column) {
  return map_to_vector(records, [&](const Record& record) { return record.at(column); });
}

std::vector<double> get_numeric_column(const Records& records, const std::string& column) {
  return map_to_vector(get_text_column(records, column), [](const std::string& text) {
    return parse_number(text).value_or(missing_value);
  });
}

Records simulate_river(std::size_t row_count, int seed) {
  Random random(seed);
  return map_to_vector(make_indices(row_count), [&](std::uint32_t row) {
    const double solids = std::exp(2 + random.normal() / 2),
                 carbon = std::exp(1 + random.normal() / 3);
    const bool is_wet = random.uniform() < 0.3;
    const double cod = 1 + 2 * carbon + solids / 5 + (is_wet ? 1 : 0) + random.normal() / 4;
    return Record{{"date", table::format_time_compact(946'684'800.0 + row * 604'800.0)},
                  {"station", row % 2 == 0 ? "Upper" : "Lower"},
                  {"pH", row % 17 == 3 ? "" : fmt::format("{:.1f}", 7.3 + random.normal() / 3)},
                  {"SS (mg/L)", solids < 4 ? "<4" : fmt::format("{:.1f}", solids)},
                  {"TOC (mg/L)", fmt::format("{:.2f}", carbon)},
                  {"weather", is_wet ? "wet" : "dry"},
                  {"COD (mg/L)", fmt::format("{:.2f}", cod)}};
  });
}

void ProgramTest::SetUp() {
  std::string pattern = std::filesystem::temp_directory_path() / "thalweg-XXXXXX";
  test_directory = mkdtemp(pattern.data());
  write_text("river.csv", format_csv(river_headers, simulate_river(150)));
}

void ProgramTest::TearDown() { std::filesystem::remove_all(test_directory); }

ProgramTest::RunResult ProgramTest::run_program(const std::string& arguments) const {
  const std::string command = fmt::format("cd '{}' && '{}' {} >.out 2>.errors",
                                          test_directory.string(), THALWEG_PROGRAM, arguments);
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
  return {WEXITSTATUS(status), read_text(".out"), read_text(".errors")};
}

std::string ProgramTest::run_successfully(const std::string& arguments) const {
  const RunResult result = run_program(arguments);
  EXPECT_EQ(result.exit_code, 0) << arguments << '\n' << result.stderr_text;
  return result.stdout_text;
}

void ProgramTest::expect_input_error(const std::string& arguments,
                                     const std::vector<std::string>& expected_substrings) const {
  const RunResult result = run_program(arguments);
  EXPECT_EQ(result.exit_code, 2) << arguments;
  EXPECT_EQ(result.stdout_text, "");
  for (const std::string& substring : expected_substrings)
    EXPECT_THAT(result.stderr_text, testing::HasSubstr(substring)) << arguments;
}

void ProgramTest::write_text(const std::string& name, const std::string& text) const {
  std::filesystem::create_directories((test_directory / name).parent_path());
  platform::write_file(test_directory / name, text);
}

std::string ProgramTest::read_text(const std::string& name) const {
  return platform::read_bytes(test_directory / name);
}

namespace {

// Removes the timings: report cells that end in " ms", and result.json keys that end in "_seconds".
std::string strip_timings(std::string bytes) {
  for (std::size_t end = 0; (end = bytes.find(" ms</td>", end + 1)) != std::string::npos;) {
    const std::size_t start = bytes.rfind('>', end) + 1;
    bytes.erase(start, end - start);
    end = start;
  }
  for (std::size_t key_position = 0;
       (key_position = bytes.find("_seconds\":", key_position + 1)) != std::string::npos;)
    bytes.erase(key_position, bytes.find_first_of(",}", key_position) - key_position);
  return bytes;
}

}  // namespace

Record ProgramTest::get_checksums(const std::string& name) const {
  Record checksums;
  for (const auto& file : std::filesystem::directory_iterator(test_directory / name)) {
    checksums[file.path().filename()] =
        platform::compute_checksum(strip_timings(platform::read_bytes(file.path())));
  }
  return checksums;
}

}  // namespace thalweg
