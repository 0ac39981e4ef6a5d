// Workbooks are read back by Thalweg's own reader, which shares no code with their writer.
#include "analyses/study/report/workbook/workbook.hpp"

#include <gmock/gmock.h>

#include <map>

#include "analyses/study/report/classification_fixture.hpp"
#include "analyses/study/report/result_fixture.hpp"
#include "base/sequence.hpp"
#include "document/workbook/cell_text.hpp"
#include "document/workbook/sheet.hpp"
#include "io/formats/archive.hpp"
#include "io/formats/formats.hpp"

namespace thalweg::study {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

using Texts = std::vector<std::string>;
// By sheet, then by header.
using WorkbookContents = std::map<std::string, std::map<std::string, Texts>>;

WorkbookContents parse_workbook(const std::string& bytes) {
  WorkbookContents workbook;
  for (const io::CellGrid& grid : io::read_grids("results.xlsx", bytes, "auto")) {
    for (const io::StringColumn& cells : grid.columns) {
      Texts& column = workbook[grid.name][std::string(cells[0])];
      for (std::size_t row = 1; row < grid.row_count(); ++row) column.emplace_back(cells[row]);
    }
  }
  return workbook;
}

std::string read_archive_member(const std::string& bytes, const std::string& name) {
  io::DecompressionBudget budget("results.xlsx", bytes.size());
  return io::ZipArchive("results.xlsx", bytes, budget).read_member(name);
}

TEST(Workbook, HasEveryTrialsScoresAndNoEmptyColumn) {
  Result result = make_result_fixture();
  set_score(result.analyses[0].trials[3].scores, "test", "rmse", 1.234567890123456);
  const auto scores = parse_workbook(write_results_xlsx(evaluate_fixture(result))).at("Scores");
  EXPECT_THAT(scores.at("Model"),
              ElementsAre("XGBoost", "XGBoost", "NGBoost", "NGBoost", "Mean", "Linear"));
  EXPECT_THAT(scores.at("Input set"), ElementsAre("1", "2", "1", "2", "", "1"));
  EXPECT_THAT(scores.at("Chosen"), ElementsAre("", "", "", "yes", "", ""));
  EXPECT_THAT(scores.at("Test RMSE"), ElementsAre("4", "3", "3", "1.234567890123456", "8", "10"));
  EXPECT_THAT(scores.at("Training Coverage"), ElementsAre("", "", "0.8", "0.8", "", ""));
  EXPECT_THAT(scores, Not(Contains(Key("Selector"))));
}

TEST(Workbook, OmitsEmptySheets) {
  Result result = make_result_fixture();
  EXPECT_THAT(parse_workbook(write_results_xlsx(evaluate_fixture(result))),
              ElementsAre(Key("About"), Key("Importances"), Key("Input sets"), Key("Predictions"),
                          Key("Scores"), Key("Skill"), Key("Statistics")));
  add_selection_and_tuning(result.analyses[0]);
  add_stations(result.analyses[0]);
  const WorkbookContents workbook = parse_workbook(write_results_xlsx(evaluate_fixture(result)));
  EXPECT_THAT(workbook.at("Selectors").at("Input"), ElementsAre("X2", "X1", "X1", "X2"));
  EXPECT_THAT(workbook.at("Selectors").at("Kept"), ElementsAre("yes", "yes", "yes", "no"));
  EXPECT_THAT(workbook.at("Tuning").at("max_depth"), ElementsAre("3", "7"));
  EXPECT_THAT(workbook.at("Stations").at("NSE (R²)"), ElementsAre("0.8", "-4", "-9"));
  EXPECT_THAT(workbook.at("Importances").at("Input"), ElementsAre("X2", "X1", "X2", "X1"));
}

TEST(Workbook, WritesConfusionMatrix) {
  const auto confusion =
      parse_workbook(write_results_xlsx(evaluate_fixture(make_classification_fixture())))
          .at("Confusion");
  const auto get_best_trial_counts = [&](const char* column) {
    return map_to_vector(make_indices(3),
                         [&](std::size_t row) { return std::stoi(confusion.at(column)[row]); });
  };
  const auto low = get_best_trial_counts("Predicted low"),
             medium = get_best_trial_counts("Predicted medium"),
             high = get_best_trial_counts("Predicted high");
  EXPECT_THAT(
      map_to_vector(make_indices(3), [&](std::size_t i) { return low[i] + medium[i] + high[i]; }),
      ElementsAre(5, 2, 3));
  EXPECT_EQ(high[0] + high[1] + high[2], 4);
  EXPECT_EQ(high[2], 2);
}

TEST(Workbook, WritesGradesOfRegressionTarget) {
  Result result = make_result_fixture({.fold_count = 0});
  // The observed test values are 31 to 40. Of those up to 35.2, only 35 has a prediction above
  // 35.2.
  result.analyses[0].grading.grades = {{35.2}, {"Poor", "Good"}};
  result.analyses[0].trials[3].scores.push_back({"test", "accuracy", 0.9});
  const WorkbookContents workbook = parse_workbook(write_results_xlsx(evaluate_fixture(result)));
  EXPECT_THAT(workbook.at("Grade confusion").at("Predicted Poor"),
              ElementsAre("30", "0", "4", "0"));
  EXPECT_THAT(workbook.at("Grade confusion").at("Predicted Good"), ElementsAre("0", "0", "1", "5"));
  EXPECT_EQ(workbook.at("Grades").at("Accuracy").at(1), "0.9");
}

TEST(Workbook, WritesTimesAsDatesWithinExcelRange) {
  Result result = make_result_fixture();
  result.analyses[0].samples[1].time = -3'786'825'600;
  const std::string bytes = write_results_xlsx(evaluate_fixture(result));
  const Texts times = parse_workbook(bytes).at("Predictions").at("Time");
  EXPECT_THAT(times[0], testing::StartsWith("2020-01-01"));
  EXPECT_EQ(times[1], "1850-01-01");
  EXPECT_THAT(read_archive_member(bytes, "xl/sharedStrings.xml"), Not(HasSubstr("2020-")));
}

TEST(Workbook, OmitsLargePredictionSheetWithNote) {
  const WorkbookContents workbook = parse_workbook(
      write_results_xlsx(evaluate_fixture(make_result_fixture({.sample_count = 12'000}))));
  EXPECT_THAT(workbook, Not(Contains(Key("Predictions"))));
  EXPECT_THAT(workbook.at("About").at("Description").back(), HasSubstr("see predictions.csv"));
}

TEST(Workbook, WritesUserTextLiterally) {
  Result result = make_result_fixture();
  result.source = "caf\xe9.csv";
  const Texts names{"=1+1", "</script><img src=x onerror=alert(1)>", "<r>수온</r>"};
  for (const std::size_t i : make_indices(3)) result.analyses[0].inputs[i].name = names[i];
  const std::string bytes = write_results_xlsx(evaluate_fixture(result));
  const WorkbookContents workbook = parse_workbook(bytes);
  EXPECT_THAT(workbook.at("Statistics").at("Parameter"),
              ElementsAre("COD", names[0], names[1], names[2]));
  EXPECT_THAT(workbook.at("About").at("Description")[0], HasSubstr("caf\uFFFD.csv"));
  EXPECT_THAT(read_archive_member(bytes, "xl/worksheets/sheet2.xml"), Not(HasSubstr("<f>")));
}

TEST(Workbook, SanitizesCellText) {
  EXPECT_EQ(document::sanitize_cell_text("a_x0041_b_xyz"), "a_x005F_x0041_b_xyz");
  EXPECT_EQ(document::sanitize_cell_text(std::string(40'000, 'a')).size(), 32'767U);
  EXPECT_EQ(document::sanitize_cell_text(std::string("a\0b\uFFFF", 6)), "a\uFFFDb\uFFFD");
}

TEST(Workbook, TruncatesAtExcelRowAndColumnLimits) {
  document::Sheet tall("Tall", ""), wide("Wide", "");
  for (int row = 0; row < 1'048'575; ++row) tall.begin_row();
  EXPECT_FALSE(tall.is_truncated);
  EXPECT_TRUE(tall.begin_row().add_number("n", 1).is_truncated);
  EXPECT_TRUE(tall.rows.back().cells.empty());
  wide.begin_row();
  for (int column = 0; column < 16'385; ++column) wide.add_number(std::to_string(column), 1);
  EXPECT_TRUE(wide.is_truncated);
  EXPECT_THAT(read_archive_member(document::write_xlsx({wide}), "xl/worksheets/sheet1.xml"),
              HasSubstr("\"A1:XFD2\""));
}

TEST(Workbook, ExcludesCurrentDateAndTimings) {
  Result result = make_result_fixture();
  const std::string bytes = write_results_xlsx(evaluate_fixture(result));
  EXPECT_THAT(read_archive_member(bytes, "docProps/core.xml"), HasSubstr("2000-01-01T00:00:00Z"));
  result.analyses[0].trials[3].training_seconds = 5;
  EXPECT_EQ(write_results_xlsx(evaluate_fixture(result)), bytes);
}

}  // namespace
}  // namespace thalweg::study
