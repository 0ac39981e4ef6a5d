#pragma once

#include "analyses/framework/analysis_job.hpp"
#include "analyses/study/study.hpp"

namespace thalweg::study {

const analyses::AnalysisTraits& get_traits();

class StudyJob final : public analyses::AnalysisJob {
 public:
  StudyJob() : AnalysisJob(get_traits()) {}

  std::vector<Option> get_options() override;
  dataset::DatasetOptions& get_dataset_options() override { return options_; }
  analyses::JobOutput run(const std::filesystem::path& output_directory,
                          Progress& progress) override;

  // `paths` are data files, a study file or its directory, or both. Data files override the study
  // file's `data`.
  void set_input_paths(std::span<const std::string> paths) override;
  void load_options_file(const std::filesystem::path& path) override;
  std::string get_options_file() const override { return study_file_; }
  std::string format_title(const std::string& file_names) const override;
  std::string get_default_output_directory() override;

  // For a caller that needs the Study itself, such as to distribute it. See study_output.hpp.
  const StudyOptions& options() const { return options_; }

 private:
  StudyOptions options_;
  std::string study_file_;
};

}  // namespace thalweg::study
