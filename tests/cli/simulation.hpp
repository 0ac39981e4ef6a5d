// Simulated tables with a known ground truth, and the scores of `predict` against it.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "program.hpp"
#include "table/time.hpp"

namespace thalweg {

inline std::string format_week(std::size_t week_index) {
  return table::format_time_compact(946'684'800.0 + week_index * 604'800.0);
}

inline std::string format_value(double value) { return fmt::format("{:.3f}", value); }

// Returns `row_count` records, each from `make_record(row_index, random)`.
Records simulate_records(std::size_t row_count, int seed, auto make_record) {
  Random random(seed);
  return map_to_vector(make_indices(row_count),
                       [&](std::size_t row) -> Record { return make_record(row, random); });
}

inline std::string format_records(const Records& records) {
  return format_csv(map_to_vector(records.front(), [](const auto& cell) { return cell.first; }),
                    records);
}

inline Records blank_column(Records records, const std::string& header) {
  for (Record& record : records) record[header] = "";
  return records;
}

struct PredictionScores {
  double rmse = 0, bias = 0, coverage = 0;
};

// `predictions` is the output of `predict` for `truth`, whose target is COD.
inline PredictionScores score_predictions(const Records& predictions, const Records& truth) {
  EXPECT_EQ(predictions.size(), truth.size());
  const std::vector<double> observed = get_numeric_column(truth, "COD"),
                            predicted = get_numeric_column(predictions, "predicted"),
                            lower = get_numeric_column(predictions, "lower"),
                            upper = get_numeric_column(predictions, "upper");
  PredictionScores scores;
  for (std::size_t i = 0; i < observed.size(); ++i) {
    scores.rmse += std::pow(predicted.at(i) - observed[i], 2) / observed.size();
    scores.bias += (predicted[i] - observed[i]) / observed.size();
    scores.coverage += (lower[i] <= observed[i] && observed[i] <= upper[i]) * 1.0 / observed.size();
  }
  scores.rmse = std::sqrt(scores.rmse);
  return scores;
}

// Runs studies of COD into the directory `o`.
class SimulatedStudyTest : public ProgramTest {
 protected:
  // Returns the summary.
  std::string run_study(const Records& records, const std::string& options) const {
    write_text("data.csv", format_records(records));
    const RunResult result = run_program("study data.csv --target COD --out o " + options);
    EXPECT_EQ(result.exit_code, 0) << result.stderr_text;
    return result.stderr_text;
  }

  Records predict(const Records& records) const {
    write_text("new.csv", format_records(records));
    return parse_csv(run_successfully("predict o new.csv"));
  }

  // Returns the test score of `model`, pooled over all stations.
  double get_test_score(const std::string& model, const std::string& metric) const {
    const Record key{{"model", model}, {"part", "test"}, {"station", ""}, {"metric", metric}};
    return get_numeric_column(filter_records(read_csv("o/metrics.csv"), key), "value").at(0);
  }

  Records get_predictions(const std::string& partition) const {
    return filter_records(read_csv("o/predictions.csv"), {{"model", "mean"}, {"part", partition}});
  }
};

}  // namespace thalweg
