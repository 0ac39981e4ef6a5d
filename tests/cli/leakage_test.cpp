// Tests the detection of target leakage, and that results are not used before they are available.
#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "program.hpp"
#include "table/time.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;
using testing::Not;

class LeakageTest : public ProgramTest {
 protected:
  static constexpr int day_count = 240;
  // Returns the target of the same station, `offset` days later.
  using TargetAt = std::function<double(int offset)>;
  using Formula = std::function<std::string(const TargetAt&)>;

  static std::string format_number(double value) {
    return std::isnan(value) ? "" : fmt::format("{:.2f}", value);
  }

  static Formula make_mean(int first_offset, int last_offset) {
    return [=](const TargetAt& target_at) {
      double sum = 0;
      for (int offset = first_offset; offset <= last_offset; ++offset) sum += target_at(offset);
      return format_number(sum / (last_offset - first_offset + 1));
    };
  }

  // Writes daily samples of two interleaved stations from 2021-01-01, with an AR(1) target.
  void write_samples(const std::string& target, const std::map<std::string, Formula>& formulas,
                     double autocorrelation = 0.5) {
    Random random(3);
    std::vector<double> targets{30, 30};
    while (targets.size() < 2 * day_count)
      targets.push_back(std::stod(
          format_number(30 + autocorrelation * (targets.end()[-2] - 30) + 2 * random.normal())));
    std::vector<std::string> headers{"date", "station", "pH", target};
    for (const auto& [header, formula] : formulas) headers.push_back(header);
    samples = map_to_vector(make_indices(targets.size()), [&](int row) {
      const int day = row / 2;
      Record record{{"date", table::format_time_compact(1'609'459'200 + day * 86'400.0)},
                    {"station", row % 2 == 0 ? "Upper" : "Lower"},
                    {"pH", format_number(7 + random.normal() / 4)},
                    {target, format_number(targets[row])}};
      for (const auto& [header, formula] : formulas) {
        record[header] = formula([&](int offset) {
          return day + offset < 0 || day + offset >= day_count ? NAN : targets[row + 2 * offset];
        });
      }
      return record;
    });
    write_text("samples.csv", format_csv(headers, samples));
  }

  // Runs a study and returns the names of its inputs, delimited by "|".
  std::string run_study(const std::string& options) const {
    run_successfully("study samples.csv --models linear --out o " + options);
    std::string names = "|";
    for (const std::string& name :
         get_unique_values(get_text_column(read_csv("o/shap.csv"), "input"), std::identity()))
      names += name + '|';
    return names;
  }

  Records samples;
};

TEST_F(LeakageTest, ExcludesColumnsComputedFromPresentOrFutureTargets) {
  write_samples(
      "COD",
      {{"leak tariff",
        [](const TargetAt& y) { return format_number(3 * std::max(0.0, y(0) - 30)); }},
       {"leak verdict", [](const TargetAt& y) { return y(0) > 31 ? "fail" : "pass"; }},
       {"leak centred", make_mean(-3, 3)},
       {"leak even", make_mean(-2, 1)},
       {"leak trailing", make_mean(-13, 0)},
       {"leak next", make_mean(1, 1)},
       {"leak median",
        [](const TargetAt& y) {
          return format_number(std::clamp(y(0), std::fmin(y(-1), y(1)), std::fmax(y(-1), y(1))));
        }},
       {"leak rise", [](const TargetAt& y) { return format_number(y(0) - y(-1)); }},
       {"leak growth", [](const TargetAt& y) { return format_number(100 * (y(1) / y(0) - 1)); }},
       {"previous", make_mean(-1, -1)},
       {"earlier week", make_mean(-7, -1)}});
  const std::string inputs = run_study("--target COD");
  EXPECT_THAT(inputs, Not(HasSubstr("leak")));
  EXPECT_THAT(inputs, testing::AllOf(HasSubstr("|previous|"), HasSubstr("|earlier week|"),
                                     HasSubstr("|pH|")));
  EXPECT_THAT(read_text("o/report.html"), HasSubstr("a moving mean of the target over 7 rows"));
}

TEST_F(LeakageTest, ExcludesAMonthlyMean) {
  write_samples("COD", {});
  std::map<std::string, std::vector<double>> by_month;
  const auto get_key = [](Record& row) { return row["station"] + row["date"].substr(0, 7); };
  for (Record& row : samples) by_month[get_key(row)].push_back(std::stod(row["COD"]));
  for (Record& row : samples) {
    const std::vector<double>& values = by_month[get_key(row)];
    row["leak"] = format_number(std::reduce(values.begin(), values.end()) / values.size());
  }
  write_text("samples.csv", format_csv({"date", "station", "pH", "leak", "COD"}, samples));
  EXPECT_THAT(run_study("--target COD"), Not(HasSubstr("leak")));
}

TEST_F(LeakageTest, KeepsASettingThatChangesOnlyBetweenTwoMonths) {
  write_samples("COD", {});
  Records rows = filter_records(samples, {{"station", "Upper"}});
  rows.resize(80);
  for (Record& row : rows) row["dose"] = row["date"] < "2021-02" ? "4" : "6";
  write_text("samples.csv", format_csv({"date", "pH", "dose", "COD"}, rows));
  EXPECT_THAT(run_study("--target COD"), HasSubstr("|dose|"));
}

TEST_F(LeakageTest, ForecastLagsOnlyColumnsWithoutLookAhead) {
  write_samples("COD",
                {{"leak change", [](const TargetAt& y) { return format_number(y(1) - y(0)); }},
                 {"leak centred", make_mean(-2, 2)},
                 {"trailing", make_mean(-4, 0)}});
  const std::string inputs =
      run_study("--target COD --horizon 1d --input-set 'COD,leak change,leak centred,trailing'");
  EXPECT_THAT(read_text("o/report.html"), HasSubstr("the change in the target to a later row"));
  EXPECT_THAT(inputs, HasSubstr("leak change"));  // --input-set names it explicitly.
  run_study("--target COD --horizon 1d");
  const std::string result = read_text("o/result.json");
  EXPECT_THAT(result, HasSubstr(R"("name":"trailing 1d before")"));
  EXPECT_THAT(result, Not(HasSubstr(R"("name":"leak)")));
}

TEST_F(LeakageTest, KeepsAnUpstreamSensorThatLeadsASmoothTarget) {
  Random noise(5);
  write_samples(
      "COD",
      {{"upstream", [&](const TargetAt& y) { return format_number(y(2) + 0.05 * noise.normal()); }},
       {"earlier week", make_mean(-7, -1)}},
      0.97);
  EXPECT_THAT(run_study("--target COD"),
              testing::AllOf(HasSubstr("|upstream|"), HasSubstr("|earlier week|")));
}

TEST_F(LeakageTest, PersistenceRespectsIncubationDelayUnlessOverridden) {
  write_samples("BOD5", {});
  const std::vector<double> observed = get_numeric_column(samples, "BOD5");
  for (const auto& [options, age_days] :
       std::vector<std::pair<std::string, int>>{{"", 5},
                                                {"--horizon 1d", 6},
                                                {"--horizon 1d --delay BOD5=7d", 8},
                                                {"--horizon 1d --delay BOD5=0", 1},
                                                {"--horizon 1d --turnaround BOD5=probe", 1}}) {
    run_study("--target BOD5 " + options);
    const Records lines =
        filter_records(read_csv("o/predictions.csv"), {{"model", "persistence"}, {"part", "test"}});
    ASSERT_EQ(lines.size(), 144);
    for (const Record& line : lines)
      ASSERT_EQ(std::stod(line.at("predicted")),
                observed[std::stoi(line.at("row")) - 2 - 2 * age_days])
          << options;
  }
}

TEST_F(LeakageTest, PredictionsIgnoreResultsNotYetAvailable) {
  write_samples(
      "BOD5",
      {{"charge", [](const TargetAt& y) { return format_number(3 * std::max(0.0, y(0) - 30)); }}},
      0.9);
  run_study("--target BOD5 --horizon 1d --lags 1d --windows 3d");
  const std::vector<double> expected =
      get_numeric_column(parse_csv(run_successfully("predict o samples.csv")), "predicted");
  for (Record& row : std::span(samples).last(2 * 5)) row["BOD5"] = row["charge"] = "90";
  write_text("changed.csv", format_csv({"date", "station", "pH", "BOD5", "charge"}, samples));
  for (const char* command : {"predict o changed.csv", "watch o <changed.csv"}) {
    const std::vector<double> actual =
        get_numeric_column(parse_csv(run_successfully(command)), "predicted");
    EXPECT_THAT(std::span(actual).last(100),
                testing::Pointwise(testing::DoubleNear(1e-9), std::span(expected).last(100)))
        << command;
  }
}

}  // namespace
}  // namespace thalweg
