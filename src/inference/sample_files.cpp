#include "inference/sample_files.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/sequence.hpp"
#include "features/temporal/timeline.hpp"
#include "inference/temporal_inputs.hpp"
#include "io/columns/missing_codes.hpp"
#include "io/read.hpp"

namespace thalweg::inference {
namespace {

bool uses_times(const pipeline::Model& model) {
  return !model.history.is_empty() ||
         std::ranges::any_of(model.features, [](const features::FeatureEncoder& input) {
           return input.is_time ||
                  std::ranges::any_of(input.sources, &features::FeatureEncoder::is_time);
         });
}

// Masks missing-value codes by the training range of each input, as `watch` does.
void mask_codes_by_training_range(std::span<const pipeline::Model> models, table::Table& table) {
  for (table::Column& column : table.columns) {
    if (column.type != table::ColumnType::number || column.role != table::ColumnRole::measurement)
      continue;
    double min_trained = HUGE_VAL, max_trained = -HUGE_VAL;
    for (const pipeline::Model& model : models) {
      for (const features::FeatureEncoder& input : model.features) {
        if (input.is_category || input.header != column.header || input.unit != column.unit)
          continue;
        min_trained = std::min(min_trained, input.min_value);
        max_trained = std::max(max_trained, input.max_value);
      }
    }
    if (min_trained <= max_trained)
      io::mask_missing_codes(column, min_trained, max_trained, table.notes);
  }
}

}  // namespace

io::TimeRequirements get_time_requirements(std::span<const pipeline::Model> models) {
  io::TimeRequirements requirements{
      std::ranges::any_of(models, uses_times), {}, models.front().time_column};
  for (const double end : map_to_vector(models, &pipeline::Model::get_record_end)) {
    if (!std::isnan(end))
      requirements.required_until = std::max(end, requirements.required_until.value_or(end));
  }
  return requirements;
}

std::filesystem::path resolve_model_path(const std::filesystem::path& path) {
  return std::filesystem::is_directory(path) ? path / "model.thalweg" : path;
}

std::vector<Option> get_options(SampleOptions& options) {
  std::vector<Option> definitions{
      {"join", &options.join,
       "The record that the study joined, for these samples. Repeat it in the "
       "study's order. Default: FILE itself."}};
  definitions.append_range(io::get_options(options.read));
  return definitions;
}

table::Table read_samples(std::span<const pipeline::Model> models,
                          std::span<const std::string> paths, SampleOptions options) {
  options.read.times = get_time_requirements(models);
  // Duplicate rows cannot inflate a score here, and each needs a prediction.
  if (options.read.duplicates == "auto") options.read.duplicates = "keep";
  const auto joined_tables = map_to_vector(options.join, [&](const std::string& file) {
    return features::read_joined_table(file, options.read);
  });
  // A sample's prediction must not depend on the other rows of its file.
  table::Table table = io::read_table(paths, options.read, io::CodeEvidence::cell);
  mask_codes_by_training_range(models, table);
  return add_temporal_columns(models, std::move(table), joined_tables);
}

}  // namespace thalweg::inference
