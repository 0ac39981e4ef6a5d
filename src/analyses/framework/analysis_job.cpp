#include "analyses/framework/analysis_job.hpp"

#include "analyses/framework/output_directory.hpp"
#include "base/error.hpp"

namespace thalweg::analyses {

namespace fs = std::filesystem;

void AnalysisJob::set_input_paths(std::span<const std::string> paths) {
  get_dataset_options().data.assign_range(paths);
}

void AnalysisJob::load_options_file(const fs::path& /*path*/) {
  throw_input_error("Only a study takes a study file.");
}

std::string AnalysisJob::format_title(const std::string& file_names) const {
  return fmt::format("{}: {}", traits_.web_form.title, file_names);
}

std::string AnalysisJob::get_default_output_directory() {
  return fmt::format("{}-{}", get_data_stem("input"), traits_.name);
}

std::vector<std::string> AnalysisJob::list_input_paths() {
  std::vector<std::string> paths;
  get_dataset_options().transform_paths(
      [&](const std::string& path) { return fs::path(paths.emplace_back(path)); });
  return paths;
}

platform::OutputDirectory AnalysisJob::open_output_directory(const fs::path& path) {
  return analyses::open_output_directory(traits_, path, list_input_paths());
}

std::string AnalysisJob::get_data_stem(std::string_view fallback) {
  const std::vector<std::string>& data = get_dataset_options().data;
  return data.empty() || data.front() == "-" ? std::string(fallback)
                                             : fs::path(data.front()).stem().string();
}

}  // namespace thalweg::analyses
