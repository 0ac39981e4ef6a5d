#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analyses/study/options.hpp"
#include "analyses/study/result.hpp"
#include "base/progress.hpp"
#include "pipeline/model.hpp"

namespace thalweg::study {

struct AnalysisOutput;

struct StudyOutput {
  Result result;
  std::vector<pipeline::Model> models;  // The best model for each target and group.
};

class Study {
 public:
  // Reads the data and plans the analyses. Throws InputError for invalid data or options, before
  // any fit.
  explicit Study(StudyOptions options);
  ~Study();

  // Returns the options with every default made explicit. They reproduce this study exactly.
  StudyOptions get_resolved_options() const;
  StudyOutput run(Progress& progress) const;

  // `run` in separate steps, for distributed execution. The analyses are independent, so any
  // process that has constructed the same study can run any of them.
  std::size_t get_analysis_count() const;
  AnalysisOutput run_analysis(std::size_t analysis_index, Progress& progress) const;
  StudyOutput merge_outputs(std::vector<AnalysisOutput> outputs) const;

 private:
  struct Impl;
  std::unique_ptr<const Impl> impl_;
};

}  // namespace thalweg::study
