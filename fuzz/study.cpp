// Input: a study file, which covers every option parser, a form feed, and a table of CCME limits.
// The study is planned but not fitted.
#include "analyses/study/study.hpp"

#include <stdexcept>

#include "analyses/study/study_file.hpp"
#include "base/error.hpp"
#include "harness.hpp"

void thalweg::fuzz::fuzz_input(std::string_view bytes) {
  study::StudyOptions options =
      study::read_study_file(fuzz::write_memory_file("study", fuzz::take_segment(bytes)));
  options.data.resize(1);
  options.transform_paths(
      [](const auto&) { return std::filesystem::path("../studies/samples.csv"); });
  for (auto* paths : {&options.data, &options.validate, &options.history.join})
    std::erase(*paths, "-");
  if (!options.index.limits.empty())
    options.index.limits = fuzz::write_memory_file("limits", bytes);
  options.read.dialect.clear();  // Dialects have their own fuzz target.
  const std::string serialized =
      study::format_study_file(study::Study(options).get_resolved_options());
  try {
    study::read_study_file(fuzz::write_memory_file("study", serialized));
  } catch (const InputError& error) {
    throw std::logic_error(error.what() + ("\nBut Thalweg wrote it:\n" + serialized));
  }
}
