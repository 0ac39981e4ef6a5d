// Thalweg's complete public C++ API. This header depends only on the standard library.
//
// Invalid input throws std::invalid_argument, whose message gives the location and the fix. Any
// other failure throws another std::exception.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// The structs of the Arrow C data interface, which the caller's Arrow library defines.
struct ArrowArray;
struct ArrowSchema;

namespace thalweg {

// Key-value pairs, with keys as in a study file and values as on the command line:
// {"target", "COD"}, {"tune", "true"}. A key may be repeated if its flag may.
using Settings = std::vector<std::pair<std::string, std::string>>;

// A row of metrics.csv, pooled over all stations.
struct ModelScore {
  std::string target, group, split, selector;
  std::size_t input_set = 0;  // 1-based; 0 for a baseline that has no inputs.
  std::string model;
  bool is_chosen = false;
  std::string part, decision, metric;
  double value = 0;  // NaN if the metric is undefined.
};

struct StudySummary {
  std::vector<std::string> headlines;  // The summary that `thalweg study` prints.
  std::vector<ModelScore> scores;
};

// Runs `thalweg study` and returns its summary. `files` are data files, a study file, or both. If
// `output_directory` is empty, no files are written. If `threads` is 0, one thread per core is
// used.
[[gnu::visibility("default")]] StudySummary run_study(
    const std::vector<std::string>& files, const Settings& settings,
    const std::filesystem::path& output_directory = {}, int threads = 0);

struct PredictedSamples {
  std::string csv;
  std::vector<std::string> notes;  // Conversions and assumptions applied to the input.
};

// Runs `thalweg predict` on `files` and returns its output. `model` is a study's output directory,
// or the model.thalweg in it.
[[gnu::visibility("default")]] PredictedSamples predict_samples(
    const std::filesystem::path& model, const std::vector<std::string>& files,
    const Settings& settings = {}, int threads = 0);

// A column of samples in memory. Its header and text cells are read as in a file: "TP (mg/L)",
// "<0.05", "2021-04-03 09:30". A missing value is NaN or an empty string.
struct SampleColumn {
  std::string header;
  std::variant<std::vector<double>, std::vector<std::string>> cells;
};

// Like `predict_samples`, for `columns`, which must all have the same length.
[[gnu::visibility("default")]] PredictedSamples predict_columns(
    const std::filesystem::path& model, const std::vector<SampleColumn>& columns,
    const Settings& settings = {}, int threads = 0);

// Like `predict_samples`, for an Arrow record batch: a struct array with one child per column. The
// caller keeps ownership of `schema` and `batch`.
[[gnu::visibility("default")]] PredictedSamples predict_record_batch(
    const std::filesystem::path& model, const ArrowSchema& schema, const ArrowArray& batch,
    const Settings& settings = {}, int threads = 0);

// Returns the version of the loaded library, such as "0.1.0".
[[gnu::visibility("default")]] std::string version();

}  // namespace thalweg
