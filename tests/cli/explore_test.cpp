#include <nlohmann/json.hpp>

#include "program.hpp"

namespace thalweg {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class ExploreCommandTest : public ProgramTest {
 protected:
  void run_explore(const std::string& text, const std::string& options = "") {
    write_text("data.csv", text);
    run_successfully("explore data.csv --out o " + options);
  }
  Record get_statistics(const std::string& variable) const {
    return filter_records(read_csv("o/statistics.csv"), {{"variable", variable}}).at(0);
  }

  Records samples = simulate_river(100);
};

TEST_F(ExploreCommandTest, DetectsDecimalPointErrorAndIdentifiesVariable) {
  samples[40]["TOC (mg/L)"] = "450";
  run_explore(format_csv(river_headers, samples), "--outlier-share 0.01");
  EXPECT_THAT(get_text_column(filter_records(read_csv("o/samples.csv"), {{"outlier", "1"}}), "row"),
              ElementsAre("42"));
  EXPECT_EQ(read_csv("o/anova.csv").at(0).at("variable"), "TOC");
  EXPECT_THAT(get_text_column(read_csv("o/samples.csv"), "umap_1"),
              testing::AllOf(SizeIs(100), Each(Not(IsEmpty()))));
  EXPECT_THAT(read_text("o/report.html"), HasSubstr("These p-values are descriptive"));
  const auto json = nlohmann::json::parse(read_text("o/exploration.json"));
  EXPECT_EQ(json["samples"]["outlier"][40], 1);
  EXPECT_EQ(json["statistics"]["maximum"][2], 450);
}

TEST_F(ExploreCommandTest, OutputIsIndependentOfThreadCount) {
  write_text("large.csv", format_csv(river_headers, simulate_river(1000)));
  run_successfully("explore large.csv --threads 1 --out one");
  run_successfully("explore large.csv");
  EXPECT_EQ(get_checksums("one"), get_checksums("large-explored"));
  run_successfully("explore large.csv --seed 1");
  EXPECT_NE(read_text("one/samples.csv"), read_text("large-explored/samples.csv"));
}

TEST_F(ExploreCommandTest, AppliesRowAndColumnFilters) {
  run_explore(format_csv(river_headers, samples),
              "--where station=Upper --inputs ph,toc,cod --ignore cod");
  EXPECT_THAT(get_text_column(read_csv("o/statistics.csv"), "variable"), ElementsAre("pH", "TOC"));
  EXPECT_THAT(read_csv("o/samples.csv"),
              SizeIs(filter_records(samples, {{"station", "Upper"}}).size()));
  expect_input_error("explore data.csv --inputs weather", {"no column of numbers"});
  expect_input_error("explore data.csv --pairs pH,weather", {"--pairs", "weather"});
}

TEST_F(ExploreCommandTest, SummarizesFiveRowsWithNonDetects) {
  run_explore(
      "date,pH,Cd (ug/L),Pb (ug/L),Hg (ug/L),Zn "
      "(ug/L)\n2020-01-01,7,<1,<1,ND,\n2020-01-02,7,<1,<1,ND,3\n"
      "2020-01-03,7,<1,<1,ND,\n2020-03-01,7,<2,2,ND,5\n2020-03-02,7,<2,3,ND,4\n");
  EXPECT_EQ(get_statistics("pH").at("sd"), "0");
  EXPECT_EQ(get_statistics("Cd").at("maximum"), "<2");
  EXPECT_EQ(get_statistics("Pb").at("median"), "<1");
  EXPECT_EQ(get_statistics("Hg").at("non_detects"), "5");
  EXPECT_EQ(get_statistics("Hg").at("median"), "ND");
  EXPECT_EQ(get_statistics("Zn").at("longest_wait_from"), "2020-01-02T00:00:00");
  EXPECT_THAT(get_text_column(read_csv("o/samples.csv"), "outlier"), Each(""));
  EXPECT_THAT(read_text("o/report.html"), HasSubstr("Finding outliers needs 20 samples"));
}

TEST_F(ExploreCommandTest, DetectsOutliersInSingleUndatedColumn) {
  samples[7]["pH"] = "2";
  run_explore(format_csv({"pH"}, samples));
  EXPECT_THAT(get_text_column(filter_records(read_csv("o/samples.csv"), {{"outlier", "1"}}), "row"),
              Contains("9"));
  EXPECT_THAT(get_text_column(read_csv("o/samples.csv"), "umap_1"), Each(""));
}

TEST_F(ExploreCommandTest, ExportsFigures) {
  samples[3]["SS (mg/L)"] = "";
  samples[4]["TOC (mg/L)"] = "<1";
  run_explore(format_csv(river_headers, samples));
  run_successfully("figures o");
  EXPECT_THAT(read_text("o/figures/gaps.svg"), HasSubstr(">SS<"));
  EXPECT_THAT(read_text("o/figures/correlations.svg"), HasSubstr(">TOC<"));
  EXPECT_THAT(read_text("o/figures/pairs.svg"), HasSubstr(">COD (mg/L)<"));
  EXPECT_THAT(read_text("o/figures/histories.svg"),
              testing::AllOf(HasSubstr(">2001<"), HasSubstr("Non-detect")));
  EXPECT_THAT(read_text("o/figures/z_scores.svg"), HasSubstr(">Row "));
  EXPECT_THAT(read_text("o/figures/umap-2.svg"), HasSubstr(">Upper<"));
}

TEST_F(ExploreCommandTest, OverwritesOnlyItsOwnOutputs) {
  write_text("samples.csv", "mine");
  expect_input_error("explore river.csv --out .", {"samples.csv", "would be lost"});
  expect_input_error("explore river.csv --out river.csv", {"not a directory"});
  run_successfully("explore river.csv --out o");
  expect_input_error("explore o/z_scores.csv --out o", {"is an input"});
  expect_input_error("study river.csv --target COD --out o", {"would be lost"});
  EXPECT_EQ(read_text("samples.csv"), "mine");
}

class OutlierRemovalTest : public ExploreCommandTest {
 protected:
  Records run_study(const std::string& outlier_mode) {
    write_text("data.csv", format_csv(river_headers, samples));
    run_successfully(
        "study data.csv --target COD --models linear --outlier-share 0.03 --out o --outliers " +
        outlier_mode);
    return filter_records(read_csv("o/predictions.csv"), {{"model", "linear"}});
  }
  static std::vector<std::string> get_partition_column(const Records& records,
                                                       const char* partition, const char* column) {
    return get_text_column(filter_records(records, {{"part", partition}}), column);
  }
};

TEST_F(OutlierRemovalTest, RemovesOutliersFromTrainingButNotFromScoring) {
  samples[40]["pH"] = samples[90]["pH"] = "1";
  const Records kept = run_study("keep"), removed = run_study("remove");
  EXPECT_THAT(get_partition_column(kept, "train", "row"), Contains("42"));
  EXPECT_THAT(get_partition_column(removed, "train", "row"),
              testing::AllOf(SizeIs(68), Not(Contains("42"))));
  EXPECT_THAT(get_partition_column(removed, "cv", "row"), Contains("42"));
  EXPECT_EQ(get_partition_column(removed, "cv", "row"), get_partition_column(kept, "cv", "row"));
  EXPECT_EQ(get_partition_column(removed, "test", "row"),
            get_partition_column(kept, "test", "row"));
  EXPECT_THAT(read_text("o/report.html"),
              testing::ContainsRegex("In the file they are: [0-9, ]*42"));
  write_text("acid.csv", format_csv(river_headers, {samples[90]}));
  EXPECT_EQ(parse_csv(run_successfully("predict o acid.csv")).at(0).at("flags"), "");
}

TEST_F(OutlierRemovalTest, IsIndependentOfTestRowsAndTarget) {
  const Records before = run_study("remove");
  for (std::size_t row = 70; row < 100; ++row) samples[row]["TOC (mg/L)"] = "300";
  EXPECT_EQ(get_partition_column(run_study("remove"), "cv", "predicted"),
            get_partition_column(before, "cv", "predicted"));
  samples[10]["COD (mg/L)"] = "40";
  EXPECT_EQ(get_partition_column(run_study("remove"), "train", "row"),
            get_partition_column(before, "train", "row"));
}

}  // namespace
}  // namespace thalweg
