// The study file: TOML whose keys are the options' names, with hyperparameters in [set.MODEL].
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "analyses/study/options.hpp"

namespace thalweg::study {

// The prefix of the first line of a generated study file.
inline constexpr std::string_view study_file_heading = "# Written by Thalweg.";

// Returns the options in `text`, with paths as written. Error messages name the file as `path`.
StudyOptions parse_study_file(std::string_view text, const std::filesystem::path& path);

// Returns the options in the file at `path`. Relative paths are resolved against its directory.
StudyOptions read_study_file(const std::filesystem::path& path);

// Returns `options` as TOML. Paths are written unchanged.
std::string format_study_file(StudyOptions options);

// Returns `text` with `transform` applied to each path in it. Its other lines are unchanged. Error
// messages name the file as `path`.
std::string transform_study_file_paths(
    std::string_view text, const std::filesystem::path& path,
    const std::function<std::filesystem::path(const std::string&)>& transform);

// Returns `absolute_path` relative to `directory`, so that a study file there can move together
// with its data. A path that shares only the root with `directory` stays absolute.
std::filesystem::path make_relative_path(const std::filesystem::path& absolute_path,
                                         const std::filesystem::path& directory);

}  // namespace thalweg::study
