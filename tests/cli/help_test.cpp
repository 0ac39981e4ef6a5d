// Tests the help, the man page, shell completion and usage errors.
#include "base/text.hpp"
#include "program.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;
using testing::Not;
using HelpTest = ProgramTest;

std::vector<std::string> split_output_lines(const std::string& text) {
  return split(trim(text), '\n');
}

TEST_F(HelpTest, ExamplesRunSuccessfully) {
  Records samples = simulate_river(60);
  for (Record& sample : samples) {
    sample["station"] = sample["station"] == "Upper" ? "A" : "B";
    sample["As (ug/L)"] = sample["COD (mg/L)"];
  }
  for (const char* name : {"river", "new", "plant", "export", "2019", "2020", "untested"})
    write_text(std::string(name) + ".csv", format_csv(river_headers, samples));
  write_text("wells.csv", format_csv({"pH", "As (ug/L)"}, samples));
  write_text("limits.csv", "parameter,lower,upper\nCOD,,10\n");
  std::size_t example_count = 0;
  for (const std::string& command : split_output_lines(run_successfully("--complete ''"))) {
    const std::string help = run_successfully(command + " --help");
    ASSERT_THAT(help, HasSubstr("\nExamples:\n  # "));
    for (const std::string& line : split_output_lines(help.substr(help.find("\nExamples:")))) {
      const bool runs_forever = command == "serve" || line.contains("logger");
      const bool is_slow = line.starts_with("thalweg figures cod --format pdf");
      if (!line.starts_with("thalweg ") || runs_forever || is_slow) continue;
      run_successfully(line.substr(line.find(' ')));
      ++example_count;
    }
  }
  EXPECT_GE(example_count, 20U);
}

TEST_F(HelpTest, ListsEveryFlagInHelpAndManPage) {
  std::string manual = run_successfully("--manual");
  std::erase(manual, '\\');
  for (const std::string& command : split_output_lines(run_successfully("--complete ''"))) {
    const std::string help = run_successfully("help " + command);
    EXPECT_THAT(manual, HasSubstr(".SS &thalweg " + command));
    for (const std::string& flag :
         split_output_lines(run_successfully("--complete " + command + " --"))) {
      if (flag == "--help") continue;
      EXPECT_THAT(help, HasSubstr("\n  " + flag));
      EXPECT_THAT(manual, HasSubstr("\n.B &" + flag));
    }
  }
}

TEST_F(HelpTest, CompletesCommandsFlagsValuesAndColumnsInBash) {
  write_text("odd.csv", "Total P,Turbidity,\"T\x1b[2J\"\n1,2,3\n4,5,6\n");
  write_text("thalweg.bash", run_successfully("completion bash"));
  write_text("press.bash", R"(source thalweg.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_thalweg; echo -n "${COMPREPLY[*]}")");
  const auto complete_in_bash = [&](const std::string& arguments) {
    return run_successfully("--complete && bash press.bash '" THALWEG_PROGRAM "' " + arguments);
  };
  EXPECT_EQ(complete_in_bash("exp"), "explore explain export");
  EXPECT_EQ(complete_in_bash("study --valid"), "--validate --validate-where");
  EXPECT_EQ(complete_in_bash("study --available = s"), "same_day");
  EXPECT_EQ(complete_in_bash("study --models gbm,x"), "gbm,xgboost");
  EXPECT_EQ(complete_in_bash("study --set gbm.lea"), "gbm.learning_rate=");
  EXPECT_EQ(complete_in_bash("study river.csv --target c"), "COD");
  EXPECT_THAT(complete_in_bash("study odd.csv --target t"),
              testing::AllOf(testing::StartsWith("Total\\ P Turbidity"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(complete_in_bash("study --tune ri"), "");
}

TEST_F(HelpTest, SuggestsCorrectionsForUsageErrors) {
  expect_input_error("river.csv", {"thalweg inspect river.csv"});
  expect_input_error("--target COD study river.csv", {"comes first: thalweg study"});
  expect_input_error("study river.csv COD", {"no file \"COD\"", "--target COD"});
  expect_input_error("study river.csv --target COD, TOC", {"belongs to --target", "no spaces"});
  expect_input_error("study river.csv --target --out o", {"--target needs a value"});
  expect_input_error("study river.csv --target COD --tune yes", {"--tune takes no value"});
  expect_input_error("study river.csv --target COD --output o", {"Did you mean \"--out\""});
  expect_input_error("study river.csv --target COD -z", {"no option -z. See thalweg study --help"});
  expect_input_error("study river.csv --target COD --out report.html", {"as in --out report."});
  expect_input_error("study river.csv --target COD --station Upper", {"--where \"station=Upper\""});
  expect_input_error("tidy river.csv -o clean.xlsx", {"Name it clean.csv"});
  expect_input_error("predict river.csv o/model.thalweg", {"Put o/model.thalweg before river.csv"});
  expect_input_error("serve 8080", {"takes only options"});
  expect_input_error("completion tcsh", {"bash, zsh, fish"});
}

}  // namespace
}  // namespace thalweg
