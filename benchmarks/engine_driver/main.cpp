// Times one library operation for benchmarks/engine.py, and prints the result as JSON.
//
//   thalweg-engine-driver TABLE native|avx2 fit|predict|shap ROWS LEARNER [NAME=VALUE...]
//   thalweg-engine-driver TABLE native|avx2 select KEEP SELECTOR
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/learners/registry.hpp"
#include "model_selection/feature_selection/selection.hpp"
#include "pipeline/model_shap.hpp"
#include "table_file.hpp"

namespace thalweg {
namespace {

constexpr int benchmark_thread_count = 2;

struct BenchmarkResult {
  double seconds = 0, megabytes = 0;
  std::vector<double> values;  // Outputs with which the result is verified.
};

double measure_seconds(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Repeats `timed_run` for at least 0.5 s in total, and returns the median of its times.
double measure_median_seconds(const auto& timed_run) {
  std::vector<double> times;
  for (double total_seconds = 0; total_seconds < 0.5;)
    total_seconds += times.emplace_back(timed_run());
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double get_peak_megabytes() {
  std::ifstream status("/proc/self/status");
  std::string token;
  while (status >> token && token != "VmHWM:") continue;
  status >> token;
  return std::stod(token) / 1024;
}

BenchmarkResult time_fit(const TableFile& table, const ml::Learner& learner) {
  BenchmarkResult result;
  ml::Predictor fitted;
  result.seconds = measure_median_seconds([&] {
    const UnbinnedTrainingSet unbinned(table);
    fitted = {};
    const double initial_megabytes = get_peak_megabytes();
    const double seconds =
        measure_seconds([&] { fitted = learner.fit(unbinned.training_set, Random(0)); });
    result.megabytes = std::max(result.megabytes, get_peak_megabytes() - initial_megabytes);
    return seconds;
  });
  result.values = fitted.predict(
      table.get_rows(table.training_row_count, table.target.size() - table.training_row_count));
  return result;
}

// Times prediction or SHAP on `row_count` rows after the training rows. Each run starts one row
// later, so single-row runs use different rows.
BenchmarkResult time_inference(const TableFile& table, const ml::Learner& learner,
                               std::size_t row_count, bool compute_shap) {
  const pipeline::Model model{.predictor =
                                  learner.fit(UnbinnedTrainingSet(table).training_set, Random(0))};
  const std::size_t start_count = table.target.size() - table.training_row_count - row_count + 1;
  std::size_t run_index = 0;
  return {measure_median_seconds([&] {
    const Matrix batch =
        table.get_rows(table.training_row_count + run_index++ % start_count, row_count);
    return compute_shap ? measure_seconds([&] { pipeline::explain(model, batch); })
                        : measure_seconds([&] { model.predictor.predict(batch); });
  })};
}

BenchmarkResult time_selection(const TableFile& table, std::string_view selector,
                               std::size_t keep_count) {
  std::vector<model_selection::FeatureRank> ranks;
  const double seconds = measure_median_seconds([&] {
    const UnbinnedTrainingSet unbinned(table);
    return measure_seconds([&] {
      ranks =
          model_selection::rank_features(selector, unbinned.training_set, keep_count, Random(0));
    });
  });
  return {seconds, 0, map_to_vector(ranks, [](model_selection::FeatureRank rank) {
            return static_cast<double>(rank.feature_index);
          })};
}

BenchmarkResult run_benchmark(std::span<const std::string> arguments) {
  if (arguments[1] == "avx2") hwy::DisableTargets(HWY_AVX2 - 1);  // Better targets are lower bits.
  const TableFile table(arguments[0]);
  const std::size_t count = std::stoul(arguments[3]);
  if (arguments[2] == "select") return time_selection(table, arguments[4], count);
  const auto learner = ml::make_learner(
      arguments[4], map_to_vector(arguments.subspan(5), [](const std::string& assignment) {
        const std::size_t equals = assignment.find('=');
        return ml::Parameter{assignment.substr(0, equals), assignment.substr(equals + 1)};
      }));
  if (arguments[2] == "fit") return time_fit(table, *learner);
  return time_inference(table, *learner, count, arguments[2] == "shap");
}

}  // namespace
}  // namespace thalweg

int main(int argument_count, char** arguments) try {
  if (argument_count < 6)
    throw std::invalid_argument("Too few arguments. See benchmarks/engine_driver/main.cpp.");
  thalweg::run_with_thread_limit(thalweg::benchmark_thread_count, [&] {
    const auto [seconds, megabytes, values] =
        thalweg::run_benchmark(std::vector<std::string>(arguments + 1, arguments + argument_count));
    fmt::print(R"({{"seconds": {}, "megabytes": {}, "values": {}}})", seconds, megabytes, values);
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
