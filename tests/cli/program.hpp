// A fixture that runs the thalweg executable in a temporary directory, and CSV helpers.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace thalweg {

using Record = std::map<std::string, std::string>;
using Records = std::vector<Record>;

// Returns the rows of `text`, whose cells must not contain line breaks.
Records parse_csv(const std::string& text);
std::string format_csv(const std::vector<std::string>& headers, const Records& records);
// Returns the `records` that match every entry of `values`.
Records filter_records(const Records& records, const Record& values);
std::vector<std::string> get_text_column(const Records& records, const std::string& column);
std::vector<double> get_numeric_column(const Records& records, const std::string& column);

// `simulate_river` returns weekly samples with these columns, in which COD depends on TOC and SS.
inline const std::vector<std::string> river_headers{
    "date", "station", "pH", "SS (mg/L)", "TOC (mg/L)", "weather", "COD (mg/L)"};
Records simulate_river(std::size_t row_count, int seed = 1);

class ProgramTest : public testing::Test {
 protected:
  struct RunResult {
    int exit_code;
    std::string stdout_text, stderr_text;
  };

  void SetUp() override;
  void TearDown() override;

  // `arguments` are interpreted by the shell.
  RunResult run_program(const std::string& arguments) const;
  std::string run_successfully(const std::string& arguments) const;
  void expect_input_error(const std::string& arguments,
                          const std::vector<std::string>& expected_substrings) const;

  void write_text(const std::string& name, const std::string& text) const;
  std::string read_text(const std::string& name) const;
  Records read_csv(const std::string& name) const { return parse_csv(read_text(name)); }
  // Returns the checksum of each file in the directory `name`, by file name. Timings are excluded.
  Record get_checksums(const std::string& name) const;

  std::filesystem::path test_directory;
};

}  // namespace thalweg
