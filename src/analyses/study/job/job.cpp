#include "analyses/study/job/job.hpp"

#include <algorithm>

#include "analyses/study/job/study_output.hpp"
#include "analyses/study/study_file.hpp"
#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "ml/learners/registry.hpp"

namespace thalweg::study {
namespace {

namespace fs = std::filesystem;

void require_data_exists(const StudyOptions& options, const std::string& study_file) {
  for (const std::string& path : options.data) {
    if (std::error_code ignored; path == "-" || fs::exists(path, ignored)) continue;
    throw_input_error(
        "{0} is a study of {1}, which is not there. Its paths start from its own directory. "
        "Correct "
        "its line data, or name the data after it: thalweg study {0} FILE",
        study_file, path);
  }
}

analyses::AnalysisTraits::Help make_help() {
  return {.summary = "Compare, explain and report models of a column.",
          .arguments = "FILE... or STUDY.toml",
          .output_directory = "The directory to write. Default: FILE-TARGET, here.",
          .examples = {{"Compare every model of COD, and write a report into the directory cod",
                        "river.csv --target COD --out cod"},
                       {"Train at one station, and test at another too",
                        "river.csv --target COD --where station=A --validate-where station=B"},
                       {"Tomorrow's value, and the chance that it is above 30",
                        "plant.csv --target COD --horizon 1d --lags 1d --limit 30"},
                       {"Which wells to test first, from field readings",
                        "wells.csv --target As --classes 5,10 --available probe --out arsenic"},
                       {"Repeat a study exactly", "cod/study.toml --out again"}},
          .headings = {{"target", "What to predict"},
                       {"inputs", "Rows and inputs"},
                       {"join", "Other records, and the past"},
                       {"models", "Learners"},
                       {"split", "Testing"},
                       {"explain_rows", "The report"},
                       {"impute", "Preparation"},
                       {"limits", "Indices and derived columns"}},
          .notes = fmt::format("Models: {}; and the baselines mean and persistence. thalweg "
                               "--reference lists their hyperparameters.",
                               join(ml::list_learner_names()))};
}

}  // namespace

const analyses::AnalysisTraits& get_traits() {
  static const analyses::AnalysisTraits traits{
      .name = "study",
      .help = make_help(),
      .web_form = {"Build a model", "Estimate a column from the rest", "Run the study"},
      .manifest = get_output_manifest(),
      .make_job = analyses::make_job<StudyJob>,
      .relocate_output = relocate_output};
  return traits;
}

std::vector<Option> StudyJob::get_options() {
  return filter_to_vector(study::get_options(options_), [](const Option& option) {
    return option.name != "data" && option.name != "data_checksum";
  });
}

analyses::JobOutput StudyJob::run(const fs::path& output_directory, Progress& progress) {
  const Study study(options_);
  std::string study_file_text = make_study_file_text(study, output_directory, study_file_);
  return make_job_output(study.run(progress), std::move(study_file_text));
}

void StudyJob::set_input_paths(std::span<const std::string> paths) {
  std::vector<std::string> data_paths;
  for (fs::path path : paths) {
    if (std::error_code ignored; fs::exists(path / study_file_name, ignored))
      path /= study_file_name;
    if (normalize_name(path.extension().string()) != ".toml") {
      data_paths.push_back(path);
    } else if (study_file_.empty()) {
      options_ = read_study_file(path);
      study_file_ = path;
    } else {
      throw_input_error("{} and {} are both study files. Give one.", study_file_, path.string());
    }
  }
  if (data_paths.empty()) return require_data_exists(options_, study_file_);
  options_.data = data_paths;
  options_.data_checksum.clear();
}

void StudyJob::load_options_file(const fs::path& path) {
  options_ = parse_study_file(platform::read_bytes(path), path);
}

std::string StudyJob::format_title(const std::string& file_names) const {
  return options_.target.empty() ? file_names
                                 : fmt::format("{} from {}", join(options_.target), file_names);
}

std::string StudyJob::get_default_output_directory() {
  std::string name = get_data_stem("study") + "-" + join(options_.target, "-");
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '-'; }, '_');
  return name;
}

}  // namespace thalweg::study
