#include "simulation.hpp"

namespace thalweg {
namespace {

// 120 rows of station Old Bridge in several spellings, interleaved with 120 rows of station Weir.
class LabelMatchingTest : public SimulatedStudyTest {
 protected:
  const Records records = simulate_records(240, 1, [](std::size_t row, Random& random) {
    constexpr std::array spellings{"OLD BRIDGE", "Old Bridge",  "Old  Bridge",
                                   "Old Bridge", "old bridge.", "Ｏｌｄ Bridge"};
    const double carbon = 5 + random.normal();
    return Record{{"date", format_week(row / 2)},
                  {"station", row % 2 == 0 ? spellings[row / 2 % spellings.size()] : "Weir"},
                  {"zone", ""},
                  {"TOC", format_value(carbon)},
                  {"COD", format_value(2 * carbon + 5.0 * (row % 2) + random.normal() / 4)}};
  });

  std::vector<std::string> get_study_stations() const {
    std::vector<std::string> stations = get_text_column(get_predictions("train"), "station");
    stations.append_range(get_text_column(get_predictions("test"), "station"));
    return stations;
  }
};

TEST_F(LabelMatchingTest, AppliesToFilters) {
  run_study(records, "--models linear --where 'station=old bridge'");
  EXPECT_EQ(get_study_stations(), std::vector<std::string>(120, "Old Bridge"));
  for (const std::string option :
       {"--where 'station!=Old Bridge'", "--validate-where 'station=Old Bridge'"}) {
    run_study(records, "--models linear " + option);
    EXPECT_EQ(get_study_stations(), std::vector<std::string>(120, "Weir")) << option;
  }
}

TEST_F(LabelMatchingTest, AppliesToSplitsByGroup) {
  run_study(records, "--models linear --split group:station:0.5 --cv 0");
  EXPECT_EQ(get_predictions("test").size(), 120);
}

TEST_F(LabelMatchingTest, AppliesToCategoriesAndPerGroupModels) {
  for (const std::string option : {"--inputs TOC,station", "--by station"}) {
    run_study(records, "--models linear " + option);
    EXPECT_LT(score_predictions(predict(records), records).rmse, 0.35) << option;
  }
}

TEST_F(LabelMatchingTest, WatchScoresGroupWithEmptyLabels) {
  Records unlabelled = records;
  for (Record& record : unlabelled)
    record["zone"] = record["station"] = record["station"] == "Weir" ? "Weir" : "";
  run_study(unlabelled, "--models linear --by station,zone");
  Records feed;
  for (const Record& record : filter_records(unlabelled, {{"station", ""}})) {
    feed.push_back(blank_column({record}, "COD")[0]);
    feed.push_back(blank_column({record}, "TOC")[0]);
  }
  write_text("feed.csv", format_records(feed));
  EXPECT_THAT(run_program("watch o <feed.csv").stderr_text,
              testing::HasSubstr("after 120 lab results"));
}

}  // namespace
}  // namespace thalweg
