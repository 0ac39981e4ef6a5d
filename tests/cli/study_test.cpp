#include <cmath>

#include "base/sequence.hpp"
#include "program.hpp"

namespace thalweg {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;
using StudyCommandTest = ProgramTest;

const std::string short_training_flags =
    " --set catboost.iterations=60 --set ngboost.n_estimators=60";

TEST_F(ProgramTest, ReferenceOutputMatchesDocs) {
  EXPECT_TRUE(run_successfully("--reference") == read_text(THALWEG_SOURCE_DIR "/docs/options.md"))
      << "Run: thalweg --reference >docs/options.md";
}

TEST_F(StudyCommandTest, RequiresOnlyTarget) {
  run_successfully("study river.csv --target cod");
  EXPECT_THAT(map_to_vector(get_checksums("river-cod"), &Record::value_type::first),
              ElementsAre("metrics.csv", "model.thalweg", "predictions.csv", "report.html",
                          "result.json", "results.xlsx", "shap.csv", "study.toml"));
  const Records best_scores = filter_records(read_csv("river-cod/metrics.csv"),
                                             {{"chosen", "1"}, {"part", "test"}, {"station", ""}});
  EXPECT_GT(get_numeric_column(filter_records(best_scores, {{"metric", "nse"}}), "value").at(0),
            0.8);
  EXPECT_GT(
      get_numeric_column(filter_records(best_scores, {{"metric", "coverage"}}), "value").at(0),
      0.8);
  EXPECT_THAT(get_text_column(best_scores, "split"), Each("time:0.7"));
  const Records first_row_shap =
      filter_records(read_csv("river-cod/shap.csv"), {{"model", "xgboost"}, {"row", "107"}});
  EXPECT_THAT(get_text_column(first_row_shap, "input"),
              ElementsAre("(base)", "pH", "SS", "TOC", "weather"));
}

TEST_F(StudyCommandTest, OutputIsReproducibleAcrossThreadCountsAndFromStudyFile) {
  const std::string study =
      "study river.csv --target COD --drop-order pH --seed 3 --set gbm.max_features=1" +
      short_training_flags;
  run_successfully(study + " --threads 1 --out one");
  run_successfully(study + " --threads 2 --out two");
  run_successfully("study one/study.toml --out again");
  EXPECT_EQ(get_checksums("one"), get_checksums("two"));
  EXPECT_EQ(get_checksums("one"), get_checksums("again"));
}

TEST_F(StudyCommandTest, TrainingIsIndependentOfTestRows) {
  const std::string command =
      "study river.csv --target COD --drop-order pH --select rfe,mutual_information,f_statistic "
      "--keep 2 "
      "--impute mean --scale z --transform log --set xgboost.max_depth=2,4" +
      short_training_flags;
  run_successfully(command + " --out before");
  Records changed = simulate_river(150);
  for (std::size_t row = 105; row < 150; ++row)
    changed[row]["COD (mg/L)"] = std::to_string(row * row % 31);
  changed.back()["TOC (mg/L)"] = "900";
  changed.back()["weather"] = "snow";
  write_text("river.csv", format_csv(river_headers, changed));
  run_successfully(command + " --out after");

  const auto read_invariant_predictions = [&](const std::string& study) {
    Records predictions = read_csv(study + "/predictions.csv");
    // Persistence is not fitted: it predicts each test row from the previous one.
    std::erase_if(predictions, [](const Record& record) {
      return record.at("row") == "151" ||
             (record.at("model") == "persistence" && record.at("part") == "test");
    });
    for (Record& record : predictions) record.erase("observed");
    return predictions;
  };
  EXPECT_TRUE(read_invariant_predictions("before") == read_invariant_predictions("after"));
  const auto read_cv_metrics = [&](const std::string& study) {
    return filter_records(read_csv(study + "/metrics.csv"), {{"part", "cv"}});
  };
  EXPECT_TRUE(read_cv_metrics("before") == read_cv_metrics("after"));
}

TEST_F(StudyCommandTest, SelectsByCvScoreOrByTestScoreWithoutFolds) {
  for (const auto& [fold_count, partition] : {std::pair{"5", "cv"}, {"0", "test"}}) {
    run_successfully(
        std::string("study river.csv --target COD --models gbm,lightgbm --drop-order pH,SS,TOC "
                    "--out o --cv ") +
        fold_count);
    Records errors = filter_records(read_csv("o/metrics.csv"),
                                    {{"part", partition}, {"metric", "rmse"}, {"station", ""}});
    std::erase_if(errors, [](const Record& record) {
      return record.at("model") != "gbm" && record.at("model") != "lightgbm";
    });
    ASSERT_THAT(errors, SizeIs(8));
    EXPECT_THAT(get_numeric_column(filter_records(errors, {{"chosen", "1"}}), "value"),
                ElementsAre(std::ranges::min(get_numeric_column(errors, "value"))));
  }
  EXPECT_THAT(filter_records(read_csv("o/metrics.csv"), {{"part", "cv"}}), SizeIs(0));
  EXPECT_THAT(read_text("o/report.html"), HasSubstr("optimistic"));
}

TEST_F(StudyCommandTest, ShapValuesSumToPredictions) {
  run_successfully("study river.csv --target COD --cv 0 --out o" + short_training_flags);
  std::map<std::string, double> totals;
  for (const Record& record : read_csv("o/shap.csv"))
    totals[record.at("model") + record.at("row")] += std::stod(record.at("shap"));
  EXPECT_GE(totals.size(), 9U * 45);
  for (const Record& record : filter_records(read_csv("o/predictions.csv"), {{"part", "test"}})) {
    const auto total = totals.find(record.at("model") + record.at("row"));
    EXPECT_TRUE(total == totals.end() ||
                std::abs(total->second - std::stod(record.at("predicted"))) < 1e-9);
  }
}

TEST_F(StudyCommandTest, FlagsOverrideStudyFile) {
  write_text("plans/cod.toml", R"(data = "../river.csv"
target = "COD"
models = ["xgboost", "gbm"]
input_set = [["TOC"], ["TOC", "SS"]]
cv = 0
[set.xgboost]
max_depth = 2
n_estimators = 5
)");
  run_successfully("study plans/cod.toml --models xgboost --set xgboost.n_estimators=7 --out o");
  EXPECT_THAT(read_text("o/study.toml"),
              HasSubstr("[set.xgboost]\nn_estimators = 7\nlearning_rate = 0.3\nmax_depth = 2\n"));
  const Records scores = filter_records(read_csv("o/metrics.csv"),
                                        {{"part", "test"}, {"metric", "r"}, {"station", ""}});
  EXPECT_THAT(get_text_column(filter_records(scores, {{"model", "xgboost"}}), "input_set"),
              ElementsAre("1", "2"));
  EXPECT_THAT(filter_records(scores, {{"model", "gbm"}}), SizeIs(0));
}

TEST_F(StudyCommandTest, ModelIsIndependentOfRowOrder) {
  Records reversed = simulate_river(150);
  std::ranges::reverse(reversed);
  write_text("reversed.csv", format_csv(river_headers, reversed));
  run_successfully("study river.csv --target COD --models random_forest --out a");
  run_successfully("study reversed.csv --target COD --models random_forest --out b");
  EXPECT_EQ(read_text("a/model.thalweg"), read_text("b/model.thalweg"));
}

TEST_F(StudyCommandTest, ReportsWhyLearnerFoundNoSplit) {
  write_text("few.csv", format_csv(river_headers, simulate_river(50)));
  run_successfully("study few.csv --target COD --models lightgbm,gbm --out o");
  EXPECT_THAT(read_text("o/report.html"),
              HasSubstr("LightGBM found no split, and predicts one value for every sample: at its "
                        "settings a split needs 40 training rows, and there are 35."));
}

TEST_F(StudyCommandTest, RejectsInvalidInputWithLocationAndFix) {
  Records with_typo = simulate_river(150);
  with_typo[12]["TOC (mg/L)"] = "0.o4";
  write_text("typo.csv", format_csv(river_headers, with_typo));
  write_text("short.csv", format_csv(river_headers, simulate_river(8)));
  write_text("typo.toml", "data = 'river.csv'\ntargit = 'COD'\n");
  write_text("broken.toml", "data = 'river.csv'\ntarget = COD\n");
  expect_input_error("study absent.csv --target COD", {"absent.csv", "Check the path"});
  expect_input_error("study river.csv", {"--target"});
  expect_input_error("study river.csv --target CDO", {"no column \"CDO\""});
  expect_input_error("study river.csv --target COD --drop-order TOK", {"Did you mean \"TOC\""});
  expect_input_error("study river.csv --target COD --modles gbm", {"Did you mean \"--models\""});
  expect_input_error("study river.csv --target COD --models xgbost", {"Did you mean \"xgboost\""});
  expect_input_error("study river.csv --target COD --set xgboost.depht=3",
                     {"xgboost has no option"});
  expect_input_error("study river.csv --target COD --cv many", {"--cv", "whole number"});
  expect_input_error("study river.csv --target COD --inputs COD,TOC", {"is the target"});
  expect_input_error("study typo.csv --target COD",
                     {"typo.csv, row 14, column \"TOC (mg/L)\"", "--missing \"0.o4\""});
  expect_input_error("study short.csv --target COD", {"too few rows", "leaves 5 to train on"});
  expect_input_error("study typo.toml", {"typo.toml, line 2", "Did you mean \"target\""});
  expect_input_error("study broken.toml", {"broken.toml, line 2"});
  run_successfully("study typo.csv --target COD --models gbm --missing 0.o4");
  run_successfully("study typo.csv --target COD --models gbm --ignore TOC");
}

TEST_F(StudyCommandTest, RejectsConstantOrFullyCensoredTarget) {
  for (const auto& [even, odd] : {std::pair{"3", "3"}, {"<5", "<2"}, {"ND", "ND"}}) {
    Records samples = simulate_river(150);
    for (std::size_t row = 0; row < 150; ++row)
      samples[row]["COD (mg/L)"] = row % 2 == 0 ? even : odd;
    write_text("flat.csv", format_csv(river_headers, samples));
    expect_input_error("study flat.csv --target COD", {"nothing to learn"});
  }
}

TEST_F(StudyCommandTest, RejectsStudyFileWhenDataChecksumDiffers) {
  run_successfully("study river.csv --target COD --models gbm --out o");
  write_text("river.csv", format_csv(river_headers, simulate_river(151)));
  expect_input_error("study o/study.toml --out p", {"has changed", "data_checksum"});
}

TEST_F(StudyCommandTest, ReproducesStudyMovedWithItsData) {
  write_text("old/data/original.csv", read_text("river.csv"));
  write_text("old/data/other.csv", format_csv(river_headers, simulate_river(30, 2)));
  std::filesystem::create_symlink("original.csv", test_directory / "old/data/link.csv");
  run_successfully(
      "study '" + (test_directory / "old/data/link.csv").string() +
      "' --target COD --models linear --validate old/data/other.csv --out old/results/first");
  EXPECT_THAT(read_text("old/results/first/study.toml"),
              HasSubstr("format = 1\ndata = [\"../../data/link.csv\"]\n"));
  std::filesystem::rename(test_directory / "old", test_directory / "new");
  run_successfully("study new/results/first --out new/results/again");
  EXPECT_EQ(get_checksums("new/results/first"), get_checksums("new/results/again"));

  std::filesystem::rename(test_directory / "new/results/first", test_directory / "alone");
  expect_input_error("study alone/study.toml", {"link.csv, which is not there", "name the data"});
}

TEST_F(StudyCommandTest, RejectsUnsupportedStudyFileFormat) {
  write_text("later.toml", "format = 2\nnew_key = 1\n");
  expect_input_error("study later.toml", {"study format 2", "Upgrade"});
  for (const std::string format : {"'2'", "1.5", "0"}) {
    write_text("odd.toml", "data = 'river.csv'\ntarget = 'COD'\nformat = " + format);
    expect_input_error("study odd.toml", {"odd.toml, line 3", "format = 1"});
  }
}

TEST_F(StudyCommandTest, RejectsOptionsWithNoEffect) {
  const std::string study = "study river.csv --target COD --models decision_tree --out o";
  expect_input_error(study + " --limits 30", {"give --limit."});
  expect_input_error(study + " --drop-order date", {"is no input, since it is a time"});
  expect_input_error(study + " --keep 2", {"--select"});
  expect_input_error(study + " --budget 5", {"--tune"});
  run_successfully(study);
  expect_input_error("study o --tune --out tuned", {"nothing to search"});
}

TEST_F(StudyCommandTest, PreventsLeakageFromJoinedTarget) {
  write_text("probe.csv", format_csv({"date", "station", "pH"}, simulate_river(150)));
  write_text("lab.csv", format_csv({"date", "station", "COD (mg/L)"}, simulate_river(150)));
  const std::string study = "study probe.csv --join lab.csv --target COD --models linear --out o";
  expect_input_error(study + " --windows 2w", {"the very result to be predicted"});
  run_successfully(study);
  EXPECT_THAT(read_text("o/result.json"), HasSubstr("COD is joined from another file"));
}

TEST_F(StudyCommandTest, InfersPositiveClassFromTrainingRows) {
  Records samples = simulate_river(150);
  samples.back()["weather"] = "snow";
  write_text("river.csv", format_csv(river_headers, samples));
  run_successfully("study river.csv --target weather --models linear --out o");
  EXPECT_THAT(read_text("o/result.json"), HasSubstr("the rarest, wet, is the class of concern"));
}

TEST_F(StudyCommandTest, OverwritesOnlyItsOwnOutputs) {
  run_successfully("study river.csv --target COD --models gbm --out o");
  write_text("o/notes.txt", "mine");
  const Record before = get_checksums("o");
  expect_input_error("study river.csv --target COD --set ngboost.Dist=Cauchy --out o", {"Dist"});
  expect_input_error("study o/study.toml --seed 1 --out o", {"study.toml is an input"});
  EXPECT_EQ(get_checksums("o"), before);
  run_successfully("study river.csv --target COD --models xgboost --out o");
  EXPECT_EQ(read_text("o/notes.txt"), "mine");

  write_text("theirs/report.html", "mine");
  expect_input_error("study river.csv --target COD --out theirs", {"report.html would be lost"});
  expect_input_error("study river.csv --target COD --out river.csv", {"is a file"});
}

TEST_F(StudyCommandTest, PreservesPreviousOutputWhenWriteFails) {
  run_successfully("study river.csv --target COD --models gbm --out o");
  const Record before = get_checksums("o");
  // The report exceeds this file size limit, and the files written before it do not.
  EXPECT_EQ(run_program("--version && trap '' XFSZ && ulimit -f 200 && '" THALWEG_PROGRAM
                        "' study river.csv --target COD --models xgboost --out o")
                .exit_code,
            1);
  EXPECT_EQ(get_checksums("o"), before);
}

}  // namespace
}  // namespace thalweg
