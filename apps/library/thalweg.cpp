#include "thalweg/thalweg.hpp"

#include <optional>

#include "analyses/study/job/job.hpp"
#include "analyses/study/job/study_output.hpp"
#include "base/error.hpp"
#include "base/names/option_assignment.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "inference/csv_output.hpp"
#include "inference/sample_files.hpp"
#include "io/memory/arrow_table.hpp"
#include "io/memory/memory_grid.hpp"
#include "io/source.hpp"
#include "pipeline/serialization/model_file.hpp"
#include "platform/files.hpp"

namespace thalweg {
namespace {

// Runs `work`. InputError is not part of the public API, so it is rethrown as
// std::invalid_argument.
void translate_exceptions(int threads, const std::function<void()>& work) {
  try {
    if (threads < 0) throw_input_error("threads: {} is not allowed. Give 0 or more.", threads);
    run_with_thread_limit(threads, work);
  } catch (const InputError& error) {
    throw std::invalid_argument(error.what());
  }
}

void apply_settings(std::span<const Option> options, const Settings& settings,
                    std::string_view context) {
  std::vector<OptionAssignment> assignments;
  for (const auto& [name, value] : settings) assignments.push_back({name, {value}});
  apply_options(options, assignments, context, OptionLabel::name);
}

std::vector<ModelScore> extract_scores(const study::Result& result) {
  std::vector<ModelScore> scores;
  for (const study::Analysis& analysis : result.analyses) {
    for (const study::Trial& trial : analysis.trials) {
      const bool is_chosen = &trial == &analysis.trials[analysis.best_trial];
      for (const ml::Score& score : trial.scores) {
        scores.push_back({analysis.target.name, analysis.group, analysis.split, trial.selector,
                          trial.input_set, trial.model, is_chosen, score.partition, score.decision,
                          score.metric, score.value});
      }
    }
  }
  return scores;
}

std::size_t count_cells(const SampleColumn& column) {
  return std::visit([](const auto& cells) { return cells.size(); }, column.cells);
}

io::CellGrid read_sample_columns(const std::vector<SampleColumn>& columns) {
  const std::size_t row_count = columns.empty() ? 0 : count_cells(columns.front());
  return io::build_grid(
      1 + row_count, columns.size(), [&](std::size_t i, io::ColumnBuilder& builder) {
        const SampleColumn& column = columns[i];
        if (count_cells(column) != row_count) {
          throw_input_error("Column \"{}\" has {} cells, expected {} as in the first column.",
                            column.header, count_cells(column), row_count);
        }
        builder.append(column.header);
        if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells))
          return builder.append_numbers(*numbers);
        for (const std::string& cell : std::get<std::vector<std::string>>(column.cells))
          builder.append(cell);
      });
}

PredictedSamples predict_memory_table(const std::filesystem::path& model,
                                      std::function<io::CellGrid()> load_grid,
                                      const Settings& settings, int threads) {
  const io::MemoryTableRegistration table({.load_grid = std::move(load_grid), .name = "The table"});
  return predict_samples(model, {table.get_path()}, settings, threads);
}

}  // namespace

StudySummary run_study(const std::vector<std::string>& files, const Settings& settings,
                       const std::filesystem::path& output_directory, int threads) {
  StudySummary summary;
  translate_exceptions(threads, [&] {
    study::StudyJob job;
    job.set_input_paths(files);
    apply_settings(job.get_options(), settings, "A study");
    const study::Study study(job.options());
    std::optional<platform::OutputDirectory> directory;
    std::string study_file_text;
    if (!output_directory.empty()) {
      directory = job.open_output_directory(output_directory);
      study_file_text =
          study::make_study_file_text(study, output_directory, job.get_options_file());
    }
    Progress unused_progress;
    study::StudyOutput study_output = study.run(unused_progress);
    std::vector<ModelScore> scores = extract_scores(study_output.result);
    const analyses::JobOutput output =
        study::make_job_output(std::move(study_output), study_file_text);
    if (directory) directory->write(output.render_files());
    summary = {map_to_vector(output.summary, format_message), std::move(scores)};
  });
  return summary;
}

PredictedSamples predict_samples(const std::filesystem::path& model,
                                 const std::vector<std::string>& files, const Settings& settings,
                                 int threads) {
  inference::CsvOutput output;
  translate_exceptions(threads, [&] {
    if (files.empty()) throw_input_error("There are no samples to predict. Name a file.");
    inference::SampleOptions options;
    apply_settings(inference::get_options(options), settings, "A prediction");
    const std::string path = inference::resolve_model_path(model);
    const std::vector<pipeline::Model> models =
        pipeline::load_models(platform::read_bytes(path), path);
    output = inference::predict_table(models, inference::read_samples(models, files, options));
  });
  return {std::move(output.csv), map_to_vector(output.notes, format_message)};
}

PredictedSamples predict_columns(const std::filesystem::path& model,
                                 const std::vector<SampleColumn>& columns, const Settings& settings,
                                 int threads) {
  return predict_memory_table(
      model, [&] { return read_sample_columns(columns); }, settings, threads);
}

PredictedSamples predict_record_batch(const std::filesystem::path& model, const ArrowSchema& schema,
                                      const ArrowArray& batch, const Settings& settings,
                                      int threads) {
  return predict_memory_table(
      model, [&] { return io::read_record_batches(schema, {&batch, 1}); }, settings, threads);
}

std::string version() { return THALWEG_VERSION; }

}  // namespace thalweg
