// The files of a study's output directory.
#pragma once

#include <filesystem>
#include <string>

#include "analyses/framework/analysis_job.hpp"
#include "analyses/framework/output_directory.hpp"
#include "analyses/study/study.hpp"

namespace thalweg::study {

inline constexpr const char* study_file_name = "study.toml";

platform::OutputManifest get_output_manifest();

// Returns the study file that repeats `study` from `output_directory`. Throws InputError if writing
// it there would change `input_study_file`, which is empty if the options came from no file.
std::string make_study_file_text(const Study& study, const std::filesystem::path& output_directory,
                                 const std::string& input_study_file);

analyses::JobOutput make_job_output(StudyOutput output, std::string study_file_text);

// Makes the paths in the study file of `output` relative to `destination`, and adds them to its
// input paths. A path to one of `output.files` is unchanged, because that file moves too.
void relocate_output(analyses::StoredOutput& output, const std::filesystem::path& destination);

}  // namespace thalweg::study
