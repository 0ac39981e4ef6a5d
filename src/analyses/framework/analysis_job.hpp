#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analyses/framework/analysis_traits.hpp"
#include "base/diagnostic.hpp"
#include "base/names/option.hpp"
#include "base/progress.hpp"
#include "dataset/options.hpp"

namespace thalweg::analyses {

// The result of a job. Files are rendered on demand, because a caller may need only the table.
struct JobOutput {
  std::vector<Diagnostic> summary;  // The lines to show the user.
  std::function<std::vector<platform::OutputFile>()> render_files;
  std::function<std::string()> render_table;  // Set if AnalysisTraits::writes_table is true.
};

// One request for an analysis. The caller sets the input paths, applies options to `get_options()`,
// opens the output directory, calls `run` and writes the files.
class AnalysisJob {
 public:
  explicit AnalysisJob(const AnalysisTraits& traits) : traits_(traits) {}
  AnalysisJob(const AnalysisJob&) = delete;
  AnalysisJob& operator=(const AnalysisJob&) = delete;
  virtual ~AnalysisJob() = default;

  // Returns the options, bound to this job's fields. The data files are not among them.
  virtual std::vector<Option> get_options() = 0;
  virtual dataset::DatasetOptions& get_dataset_options() = 0;
  // Writes nothing. `output_directory` is where the files will go, or empty if none will be
  // written.
  virtual JobOutput run(const std::filesystem::path& output_directory, Progress& progress) = 0;

  // Sets the positional arguments. Call it before applying options, because it may reset them.
  virtual void set_input_paths(std::span<const std::string> paths);
  // Replaces the options with those in the file at `path`, leaving its relative paths unresolved.
  // Throws InputError if the analysis has no such file format.
  virtual void load_options_file(const std::filesystem::path& path);
  // Returns the file that `set_input_paths` read options from, or an empty string.
  virtual std::string get_options_file() const { return {}; }
  // Returns a title such as "COD from river.xlsx", given the data's `file_names`.
  virtual std::string format_title(const std::string& file_names) const;
  virtual std::string get_default_output_directory();

  // Returns the paths of the files that the dataset is read from.
  std::vector<std::string> list_input_paths();
  // Throws InputError if writing to `path` would replace an input or another program's file.
  platform::OutputDirectory open_output_directory(const std::filesystem::path& path);

 protected:
  // Returns the stem of the first data file, or `fallback` if the data are not from a file.
  std::string get_data_stem(std::string_view fallback);

 private:
  const AnalysisTraits& traits_;
};

// The value for AnalysisTraits::make_job.
template <class Job>
std::unique_ptr<AnalysisJob> make_job() {
  return std::make_unique<Job>();
}

}  // namespace thalweg::analyses
