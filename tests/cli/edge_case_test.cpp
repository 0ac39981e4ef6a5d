// For each edge-case table, every command either gives finite results or reports an input error.
#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "program.hpp"

namespace thalweg {
namespace {

using testing::ContainsRegex;
using testing::Each;
using testing::Not;
using testing::Truly;

constexpr const char *cod_header = "COD (mg/L)", *toc_header = "TOC (mg/L)";

constexpr const char* undefined_pattern = "NaN|undefined|null|Infinity";

struct EdgeCase {
  const char* name;
  std::size_t row_count;
  std::function<void(Record&, std::size_t)> mutate_row;
  std::string study_error;           // Expected error substring, or empty for success.
  std::string other_commands_error;  // The same for `explore`, `predict` and `explain`.
  std::string model_flags;

  friend void PrintTo(const EdgeCase& edge_case, std::ostream* out) {
    *out << edge_case.name;
  }  // NOLINT(readability-identifier-naming)
};

void add_noise_inputs(Record& record, std::size_t row) {
  Random random(row);
  for (int input = 0; input < 60; ++input)
    record[fmt::format("x{}", input)] = fmt::format("{:.2f}", random.normal());
}

void set_random_category(Record& record, std::size_t row) {
  const std::size_t category_index = Random(row).uniform_int(2000);
  record["weather"] = {'w', static_cast<char>('a' + category_index % 26),
                       static_cast<char>('a' + category_index / 26 % 26),
                       static_cast<char>('a' + category_index / 676)};
}

const std::vector<EdgeCase> edge_cases{
    {"FiveRows", 5, [](Record&, std::size_t) {}, "too few rows"},
    {"AConstantTarget", 40, [](Record& record, std::size_t) { record[cod_header] = "7"; },
     "nothing to learn"},
    {"ATargetConstantInTheTestRows", 40,
     [](Record& record, std::size_t row) {
       if (row >= 28) record[cod_header] = "7";
     }},
    {"AllNonDetects", 40,
     [](Record& record, std::size_t) {
       record[cod_header] = record[toc_header] = record["SS (mg/L)"] = "<2";
     },
     "No training value of COD is a detected one"},
    {"HugeValues", 40, [](Record& record, std::size_t) { record[toc_header] += "e300"; },
     "past the largest size", "past the largest size"},
    {"TinyValues", 40, [](Record& record, std::size_t) { record[cod_header] += "e-300"; },
     "Use a smaller unit"},
    {"OneDate", 40, [](Record& record, std::size_t) { record["date"] = "2020-01-01"; }},
    {"NearlyOneDate", 40,
     [](Record& record, std::size_t row) {
       record["date"] = row < 35 ? "2020-01-01" : "2020-01-02";
     },
     "keeps the rows of one time together"},
    {"AnInputOnlyInTheTestRows", 40,
     [](Record& record, std::size_t row) {
       if (row < 28) record[toc_header] = record["weather"] = "";
     }},
    {"MoreInputsThanRows", 20, add_noise_inputs},
    {"ThousandsOfCategories", 5000, set_random_category, "", "", "--models lightgbm,gbm --cv 2"}};

class EdgeCaseTest : public ProgramTest, public testing::WithParamInterface<EdgeCase> {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    Records records = simulate_river(GetParam().row_count, 2);
    for (std::size_t row = 0; row < records.size(); ++row) GetParam().mutate_row(records[row], row);
    write_text("odd.csv",
               format_csv(map_to_vector(records.front(), &Record::value_type::first), records));
  }

  static void expect_finite(const std::string& text) {
    EXPECT_THAT(text, Not(ContainsRegex("(^|[^a-zA-Z])(nan|inf)([^a-zA-Z]|$)")));
  }

  static void expect_finite_column(const std::string& text, const std::string& column) {
    const std::vector<double> values = get_numeric_column(parse_csv(text), column);
    EXPECT_FALSE(values.empty());
    EXPECT_THAT(values, Each(Truly([](double value) { return std::isfinite(value); })));
  }

  void expect_finite_report(const std::string& path) const {
    const std::string page = read_text(path);
    const std::size_t body = page.find("<body>");
    expect_finite(page.substr(body, page.find("<script type") - body));
  }

  void expect_finite_figures(const std::string& name) const {
    for (const std::string& path : split(trim(run_successfully("figures " + name)), '\n'))
      EXPECT_THAT(read_text(path), Not(ContainsRegex(undefined_pattern))) << path;
  }

  void expect_finite_predictions(const std::string& model) const {
    if (!GetParam().other_commands_error.empty()) {
      expect_input_error("predict " + model + " odd.csv", {GetParam().other_commands_error});
      return expect_input_error("explain " + model + " odd.csv", {GetParam().other_commands_error});
    }
    expect_finite_column(run_successfully("predict " + model + " odd.csv"), "predicted");
    expect_finite_column(run_successfully("explain " + model + " odd.csv"), "shap");
  }
};

TEST_P(EdgeCaseTest, InspectTidyAndIndexGiveFiniteOutput) {
  expect_finite(run_successfully("inspect odd.csv"));
  expect_finite(run_successfully("inspect odd.csv --json"));
  EXPECT_EQ(parse_csv(run_successfully("tidy odd.csv")).size(), GetParam().row_count);
  write_text("limits.csv", "parameter,lower,upper\npH,6.5,8.5\nSS,,10\nTOC,,3\nCOD,,8\n");
  run_successfully(
      "index odd.csv --index ccme --limits limits.csv --reweight --period all --out index");
  expect_finite_column(read_text("index/index.csv"), "ccme");
  expect_finite_report("index/report.html");
  expect_finite_figures("index");
}

TEST_P(EdgeCaseTest, ExploreGivesFiniteOutputOrInputError) {
  const std::string command = "explore odd.csv --out explored";
  if (!GetParam().other_commands_error.empty())
    return expect_input_error(command, {GetParam().other_commands_error});
  run_successfully(command);
  expect_finite(read_text("explored/statistics.csv") + read_text("explored/correlations.csv"));
  expect_finite_report("explored/report.html");
  expect_finite_figures("explored");
}

TEST_P(EdgeCaseTest, StudyGivesFiniteOutputOrInputError) {
  const std::string command = "study odd.csv --target COD --out odd " + GetParam().model_flags;
  if (!GetParam().study_error.empty()) return expect_input_error(command, {GetParam().study_error});
  run_successfully(command);
  expect_finite_column(read_text("odd/predictions.csv"), "predicted");
  expect_finite_column(read_text("odd/shap.csv"), "shap");
  expect_finite(read_text("odd/metrics.csv"));
  expect_finite_report("odd/report.html");
  expect_finite_figures("odd");
  expect_finite_predictions("odd");
}

TEST_P(EdgeCaseTest, PredictGivesFiniteOutputOrInputError) {
  run_successfully("study river.csv --target COD --models lightgbm --cv 2 --out usual");
  expect_finite_predictions("usual");
}

// A browser is too slow to open every case, so one table combines most of the edge cases.
TEST_F(ProgramTest, EdgeCaseReportsRenderInBrowser) {
  Records records = simulate_river(40, 2);
  for (const EdgeCase& edge_case : edge_cases) {
    if (!edge_case.study_error.empty()) continue;
    for (std::size_t row = 0; row < records.size(); ++row) edge_case.mutate_row(records[row], row);
  }
  write_text("odd.csv",
             format_csv(map_to_vector(records.front(), &Record::value_type::first), records));
  run_successfully("study odd.csv --target COD --models lightgbm --limit 9 --out odd");
  run_successfully("explore odd.csv --out explored");
  write_text("visits", R"({"path":"odd/report.html","width":1200}
{"path":"explored/report.html","width":1200})");
  const RunResult result = run_program("--version >/dev/null && node '" THALWEG_SOURCE_DIR
                                       "/web/test/visit_reports.js' <visits");
  const std::vector<std::string> pages = split(trim(result.stdout_text), '\n');
  ASSERT_EQ(pages.size(), 2) << result.stderr_text;
  EXPECT_THAT(pages, Each(testing::StartsWith(R"({"problems":[],)")));
  for (const std::string& page : pages)
    EXPECT_THAT(page.substr(page.rfind(R"("text":)")), Not(ContainsRegex(undefined_pattern)));
}

INSTANTIATE_TEST_SUITE_P(Table, EdgeCaseTest, testing::ValuesIn(edge_cases),
                         [](const auto& edge_case) { return edge_case.param.name; });

}  // namespace
}  // namespace thalweg
