#include "analyses/study/job/study_output.hpp"

#include <algorithm>
#include <array>

#include "analyses/study/report/files/output_files.hpp"
#include "analyses/study/report/verdict/study_summary.hpp"
#include "analyses/study/study_file.hpp"
#include "base/parallel.hpp"
#include "pipeline/serialization/model_file.hpp"

namespace thalweg::study {
namespace {

namespace fs = std::filesystem;
using platform::OutputFile;

constexpr const char* model_file_name = "model.thalweg";

// Returns true if `study_file_text` was written by Thalweg rather than by the user.
bool has_study_file_heading(std::string_view study_file_text) {
  return study_file_text.starts_with(study_file_heading);
}

void require_input_study_file_unchanged(const std::string& input_study_file,
                                        const fs::path& output_directory,
                                        const std::string& new_text) {
  const fs::path path = output_directory / study_file_name;
  if (std::error_code ignored;
      fs::is_regular_file(path, ignored) && platform::read_bytes(path) != new_text)
    platform::require_not_input(path, {&input_study_file, 1});
}

// The first file is never absent during a write, and a server may be reading the model.
void move_model_to_front(std::vector<OutputFile>& files) {
  std::ranges::stable_partition(
      files, [](const OutputFile& file) { return file.name == model_file_name; });
}

std::vector<OutputFile> render_files(const StudyOutput& output,
                                     const std::string& study_file_text) {
  std::vector<OutputFile> files;
  std::string model;
  parallel_for(2, [&](std::size_t task) {
    if (task == 0) files = render_output_files(output.result);
    if (task == 1) model = pipeline::save_models(output.models);
  });
  files.push_back({model_file_name, std::move(model)});
  files.push_back({study_file_name, study_file_text});
  move_model_to_front(files);
  return files;
}

}  // namespace

platform::OutputManifest get_output_manifest() {
  static constexpr std::array names{"report.html",     "result.json",  "metrics.csv",
                                    "predictions.csv", "shap.csv",     "results.xlsx",
                                    model_file_name,   study_file_name};
  return {"study", names, study_file_name, has_study_file_heading};
}

std::string make_study_file_text(const Study& study, const fs::path& output_directory,
                                 const std::string& input_study_file) {
  StudyOptions options = study.get_resolved_options();
  options.transform_paths(
      [&](const fs::path& path) { return make_relative_path(path, output_directory); });
  std::string text = format_study_file(options);
  require_input_study_file_unchanged(input_study_file, output_directory, text);
  return text;
}

analyses::JobOutput make_job_output(StudyOutput output, std::string study_file_text) {
  const auto shared_output = std::make_shared<const StudyOutput>(std::move(output));
  return {.summary = summarize_study(shared_output->result),
          .render_files = [shared_output, text = std::move(study_file_text)] {
            return render_files(*shared_output, text);
          }};
}

void relocate_output(analyses::StoredOutput& output, const fs::path& destination) {
  const auto relocate_path = [&](const std::string& path) -> fs::path {
    if (std::ranges::contains(output.files, path, &OutputFile::name)) return path;
    const fs::path absolute_path = (output.directory / path).lexically_normal();
    output.input_paths.push_back(absolute_path);
    return make_relative_path(absolute_path, destination);
  };
  for (auto& [name, bytes] : output.files) {
    if (name != study_file_name) continue;
    bytes = transform_study_file_paths(bytes, output.directory / name, relocate_path);
    require_input_study_file_unchanged(output.options_file, destination, bytes);
  }
  move_model_to_front(output.files);
}

}  // namespace thalweg::study
