#include "analyses/study/study.hpp"

#include <deque>

#include "analyses/study/evaluation/evaluation.hpp"
#include "analyses/study/run/analysis_runner.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

// Returns the --by groups. Without --by, returns one unnamed group.
std::vector<RowGroup> make_row_groups(const StudyConfig& config) {
  const table::RowGroups groups(config.table().row_count(), config.group_by);
  std::vector<std::vector<RowIndex>> rows = groups.partition_rows(config.dataset.rows);
  auto external_rows_by_group = map_to_vector(config.dataset.external_tests,
                                              [&](const dataset::ExternalTestSet& external_test) {
                                                return groups.partition_rows(external_test.rows);
                                              });
  std::vector<RowGroup> row_groups;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    RowGroup group{groups.names[i], std::move(rows[i]),
                   map_to_vector(external_rows_by_group,
                                 [&](const auto& rows_by_group) { return rows_by_group[i]; })};
    const bool has_external_rows =
        !std::ranges::all_of(group.external_test_rows, &std::vector<RowIndex>::empty);
    if (!group.rows.empty() || has_external_rows) row_groups.push_back(std::move(group));
  }
  return row_groups;
}

}  // namespace

struct Study::Impl {
  explicit Impl(StudyOptions options) : config(std::move(options)) {
    const std::vector<RowGroup> groups = make_row_groups(config);
    for (const TargetSpec& target : config.targets) {
      for (const RowGroup& group : groups) {
        for (const SplitSpec& split_spec : config.split_specs) add_plan(target, group, split_spec);
      }
    }
    if (std::ranges::none_of(plans, [&](const AnalysisPlan& plan) {
          return &plan.split_spec == &config.split_specs.front();
        })) {
      throw_input_error("{}: no group can be studied. In \"{}\": {}", config.table().source,
                        skipped.at(0).group, skipped.at(0).reason);
    }
  }

  void add_plan(const TargetSpec& target, const RowGroup& group, const SplitSpec& split_spec) {
    try {
      plans.push_back(make_analysis_plan({config, target, group, split_spec}));
    } catch (const InsufficientDataError& error) {
      if (config.group_by.empty()) {
        Diagnostic diagnostic = error.diagnostic();
        diagnostic.message_template.insert(0, "{source}: ");
        diagnostic.arguments["source"] = config.table().source;
        throw InputError(std::move(diagnostic));
      }
      skipped.push_back({dataset::get_display_name(config.table(), *target.column), group.name,
                         split_spec.to_string(), error.what()});
    }
  }

  StudyConfig config;
  std::deque<AnalysisPlan> plans;
  std::vector<SkippedAnalysis> skipped;
};

Study::Study(StudyOptions options) : impl_(std::make_unique<Impl>(std::move(options))) {}
Study::~Study() = default;

StudyOptions Study::get_resolved_options() const { return impl_->config.get_resolved_options(); }

StudyOutput Study::run(Progress& progress) const {
  for (const AnalysisPlan& plan : impl_->plans) progress.total += estimate_progress_steps(plan);
  std::vector<AnalysisOutput> outputs(get_analysis_count());
  parallel_for(outputs.size(), [&](std::size_t i) { outputs[i] = run_analysis(i, progress); });
  return merge_outputs(std::move(outputs));
}

std::size_t Study::get_analysis_count() const { return impl_->plans.size(); }

AnalysisOutput Study::run_analysis(std::size_t analysis_index, Progress& progress) const {
  AnalysisOutput output = execute_analysis(impl_->plans.at(analysis_index), progress);
  evaluate_analysis(output.analysis);
  return output;
}

StudyOutput Study::merge_outputs(std::vector<AnalysisOutput> outputs) const {
  const StudyConfig& config = impl_->config;
  StudyOutput study_output{
      {.source = join(map_to_vector(config.options.data, dataset::get_file_name)),
       .checksum = config.table().checksum,
       .input_row_count = config.dataset.input_row_count,
       .notes = config.table().notes,
       .seed = config.options.seed,
       .interval_level = config.options.interval_level,
       .learners = summarize_learners(config.learner_configs, config.dataset.time != nullptr),
       .skipped = impl_->skipped,
       .has_full_files = config.options.full_files}};
  study_output.result.notes.append_range(config.notes);
  for (AnalysisOutput& output : outputs) {
    study_output.result.analyses.push_back(std::move(output.analysis));
    if (output.model) study_output.models.push_back(std::move(*output.model));
  }
  evaluate_collinearity(study_output.result);
  return study_output;
}

}  // namespace thalweg::study
