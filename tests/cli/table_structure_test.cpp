// Tests what a study infers from the row structure: replicates, order, stations and duplicates.
#include <set>

#include "simulation.hpp"

namespace thalweg {
namespace {

using testing::Each;

using TableStructureTest = SimulatedStudyTest;

const std::vector<std::string> noise_headers{"TOC", "SS", "EC", "Tw", "COD"};

Record simulate_noise_record(Random& random) {
  Record record;
  for (const std::string& header : noise_headers)
    record[header] = format_value(20 + 3 * random.normal());
  return record;
}

// Three measurements of each of 80 samples of pure noise, in random order.
Records simulate_replicates(double measurement_error) {
  Random random(1);
  Records records;
  for (int sample = 0; sample < 80; ++sample) {
    const Record truth = simulate_noise_record(random);
    for (int replicate = 0; replicate < 3; ++replicate) {
      Record& record = records.emplace_back(Record{{"Sample ID", fmt::format("S{}", sample)}});
      for (const auto& [header, value] : truth)
        record[header] = format_value(std::stod(value) + measurement_error * random.normal());
    }
  }
  random.shuffle(records);
  return records;
}

std::size_t count_test_samples(const Records& records, const Records& test_predictions) {
  std::set<std::string> samples;
  for (const double row : get_numeric_column(test_predictions, "row"))
    samples.insert(records.at(row - 2).at("Sample ID"));
  return samples.size();
}

TEST_F(TableStructureTest, KeepsRowsWithOneIdentifierTogether) {
  const Records records = simulate_replicates(1);
  for (const std::string split : {"", "--split random:0.7"}) {
    run_study(records, "--models extra_trees " + split);
    EXPECT_EQ(3 * count_test_samples(records, get_predictions("test")),
              get_predictions("test").size());
    EXPECT_LT(get_test_score("extra_trees", "nse"), 0.2);
  }
}

TEST_F(TableStructureTest, KeepsNearlyIdenticalRowsTogether) {
  const Records records = simulate_replicates(0.05);
  write_text("data.csv", format_csv(noise_headers, records));
  run_successfully("study data.csv --target COD --models extra_trees --out o");
  EXPECT_EQ(3 * count_test_samples(records, get_predictions("test")),
            get_predictions("test").size());
}

// Independent random walks, which start again at each of `station_count` stacked stations.
Records simulate_random_walks(std::size_t station_count) {
  std::map<std::string, double> levels;
  return simulate_records(300, 3, [&](std::size_t row, Random& random) {
    Record record{{"station", fmt::format("S{}", row * station_count / 300)}};
    if (row % (300 / station_count) == 0) levels.clear();
    for (const std::string& header : noise_headers)
      record[header] = format_value(20 + (levels[header] += random.normal() / 2));
    return record;
  });
}

TEST_F(TableStructureTest, SplitsSeriallyDependentRowsInOrder) {
  run_study(simulate_random_walks(1), "--models extra_trees");
  EXPECT_THAT(get_text_column(get_predictions("test"), "split"), Each("order:0.7"));
  EXPECT_THAT(get_numeric_column(get_predictions("test"), "row"), Each(testing::Ge(212)));
  EXPECT_GT(get_test_score("extra_trees", "rmse"), get_test_score("persistence", "rmse"));
}

TEST_F(TableStructureTest, SplitsEachStackedStationInItsOwnOrder) {
  run_study(simulate_random_walks(3), "--models linear");
  const std::vector<double> rows = get_numeric_column(get_predictions("test"), "row");
  EXPECT_EQ(rows.size(), 90);
  for (const double row : rows) EXPECT_GE(std::fmod(row - 2, 100), 70);
}

TEST_F(TableStructureTest, SplitsBySequenceNumberColumn) {
  Records records = simulate_random_walks(1);
  for (std::size_t row = 0; row < records.size(); ++row)
    records[row]["Sample No"] = std::to_string(row);
  Random(1).shuffle(records);
  run_study(records, "--models linear");
  for (const double row : get_numeric_column(get_predictions("test"), "row"))
    EXPECT_GE(std::stoi(records.at(row - 2).at("Sample No")), 210);
}

TEST_F(TableStructureTest, SplitsUnlabelledInterleavedSeriesInOrder) {
  const Records stacked = simulate_random_walks(3);
  const auto interleaved = map_to_vector(
      make_indices(300), [&](std::size_t row) { return stacked[row % 3 * 100 + row / 3]; });
  write_text("data.csv", format_csv(noise_headers, interleaved));
  run_successfully("study data.csv --target COD --models linear --out o");
  EXPECT_THAT(get_text_column(get_predictions("test"), "split"), Each("order:0.7"));
}

TEST_F(TableStructureTest, DoesNotTreatSortedTableAsTimeSeries) {
  for (const std::string header : {"COD", "TOC"}) {
    Records records = simulate_records(200, 4, [](std::size_t, Random& random) {
      Record record = simulate_noise_record(random);
      record["COD"] = format_value(std::stod(record["TOC"]) + random.normal());
      return record;
    });
    std::ranges::sort(records, {},
                      [&](const Record& record) { return std::stod(record.at(header)); });
    run_study(records, "--models linear");
    EXPECT_THAT(get_text_column(get_predictions("test"), "split"), Each("stratified:0.7"))
        << header;
  }
}

// COD depends only on the column `Lake`. `get_cell` gives a row's lake index and week index.
Records simulate_lakes(auto get_cell) {
  return simulate_records(240, 5, [&](std::size_t row, Random& random) {
    const auto [lake, week] = get_cell(row, random);
    Record record = simulate_noise_record(random);
    record["date"] = format_week(week);
    record["Lake"] = fmt::format("L{}", lake);
    record["COD"] = format_value(10 + 5.0 * lake + random.normal());
    return record;
  });
}

TEST_F(TableStructureTest, InfersStationColumnFromRowGrouping) {
  const auto simultaneous = [](std::size_t row, Random&) { return std::pair(row % 3, row / 3); };
  const auto round_robin = [](std::size_t row, Random&) { return std::pair(row % 3, row); };
  const auto stacked = [](std::size_t row, Random& random) {
    return std::pair(row / 80, row % 80 * 9 + random.uniform_int(9));
  };
  const auto random_order = [](std::size_t row, Random& random) {
    return std::pair(random.uniform_int(9), row);
  };
  for (const Records& records : {simulate_lakes(simultaneous), simulate_lakes(round_robin),
                                 simulate_lakes(stacked), simulate_lakes(random_order)}) {
    run_study(records, "--models linear");
    EXPECT_LT(get_test_score("mean", "rmse"), 1.3);
    const std::string expected_predictions = read_text("o/predictions.csv");
    run_successfully("study o/study.toml --out o");
    EXPECT_EQ(read_text("o/predictions.csv"), expected_predictions);
  }
}

TEST_F(TableStructureTest, OutputsInferredStationUnlessDisabled) {
  const Records records =
      simulate_lakes([](std::size_t row, Random&) { return std::pair(row % 3, row / 3); });
  run_study(records, "--models linear --ignore Lake");
  EXPECT_EQ(get_text_column(predict(records), "Lake"), get_text_column(records, "Lake"));
  run_study(records, "--models linear --station none");
  run_successfully("study o/study.toml --out o");
  EXPECT_THAT(get_text_column(get_predictions("test"), "station"), Each(""));
}

TEST_F(TableStructureTest, DoesNotInferWeatherOrSeasonAsStation) {
  const auto weather = [](std::size_t row, Random& random) {
    return std::pair(random.uniform_int(5), row);
  };
  Records seasons =
      simulate_lakes([](std::size_t row, Random&) { return std::pair(row % 4, row); });
  for (std::size_t row = 0; row < seasons.size(); ++row)
    seasons[row]["date"] = fmt::format("{}-{:02}-15", 1960 + row / 4, 1 + row % 4 * 3);
  for (const Records& records : {simulate_lakes(weather), seasons}) {
    run_study(records, "--models linear");
    EXPECT_THAT(get_text_column(get_predictions("test"), "station"), Each(""));
  }
}

TEST_F(TableStructureTest, CountsDuplicateRowOnce) {
  const Records records =
      simulate_lakes([](std::size_t row, Random&) { return std::pair(0, row); });
  run_study(records, "--models linear");
  const std::string expected = read_text("o/predictions.csv");
  Records duplicated = records;
  duplicated.append_range(records);
  run_study(duplicated, "--models linear");
  EXPECT_EQ(read_text("o/predictions.csv"), expected);
}

TEST_F(TableStructureTest, KeepsCoincidentalDuplicatesOfDiscreteRows) {
  run_study(simulate_records(200, 6,
                             [](std::size_t, Random& random) {
                               const std::size_t score = random.uniform_int(5);
                               return Record{
                                   {"odour", std::to_string(score)},
                                   {"colour", std::to_string(random.uniform_int(5))},
                                   {"COD", std::to_string(5 + score + random.uniform_int(3))}};
                             }),
            "--models linear");
  EXPECT_EQ(get_predictions("train").size() + get_predictions("test").size(), 200);
}

TEST_F(TableStructureTest, ResultsAreIndependentOfColumnOrder) {
  // Discrete inputs give tied splits, and learners break ties by feature index.
  const Records records = simulate_records(80, 7, [](std::size_t row, Random& random) {
    const std::size_t level = random.uniform_int(3);
    return Record{{"date", format_week(row)},
                  {"a", std::to_string(level)},
                  {"b", std::to_string(random.uniform_int(3))},
                  {"c", std::to_string(row % 9 == 0 ? 1 : level)},
                  {"COD", format_value(5 + level + random.normal())}};
  });
  const auto run_in_order = [&](const std::vector<std::string>& headers) {
    write_text("data.csv", format_csv(headers, records));
    run_successfully(
        "study data.csv --target COD --models xgboost,random_forest,blend --lags 7d --out o");
    return read_text("o/predictions.csv") + read_text("o/shap.csv");
  };
  EXPECT_EQ(run_in_order({"date", "a", "b", "c", "COD"}),
            run_in_order({"COD", "c", "date", "b", "a"}));
}

// With 900 rows, the blend's Gaussian processes subsample every second row.
TEST_F(TableStructureTest, SubsamplesCoverBothInterleavedStations) {
  const auto make_record = [](std::size_t row, Random& random) {
    Record record = simulate_noise_record(random);
    record["EC"] = format_value(400 + 200.0 * (row % 2) + 10 * random.normal());
    record["COD"] = format_value(std::stod(record["TOC"]) + 10.0 * (row % 2) + random.normal());
    record["date"] = format_week(row / 2);
    return record;
  };
  const Records records = simulate_records(900, 8, make_record),
                undated = blank_column(simulate_records(200, 9, make_record), "date");
  run_study(records, "--models blend");
  EXPECT_LT(score_predictions(predict(undated), undated).rmse, 1.3);
  const std::vector<double> observed = get_numeric_column(records, "COD");
  EXPECT_NEAR(
      get_numeric_column(
          filter_records(read_csv("o/shap.csv"), {{"model", "blend"}, {"input", "(base)"}}), "shap")
          .at(0),
      std::reduce(observed.begin(), observed.end()) / observed.size(), 0.7);
}

}  // namespace
}  // namespace thalweg
