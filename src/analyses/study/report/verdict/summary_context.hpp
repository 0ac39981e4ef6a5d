// The functions that write the text of a ModelSummary, and their shared context. The text is for
// plant operators: technical terms are explained where they are used, and quantities have units.
#pragma once

#include <string>
#include <string_view>

#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/report/display_names.hpp"
#include "analyses/study/result_queries.hpp"

namespace thalweg::study {

// The best trial of an analysis, evaluated on the primary partition.
struct SummaryContext {
  const Result& result;
  const Analysis& analysis;
  const Trial& best_trial = get_best_trial(analysis);
  std::string_view partition = get_primary_partition(analysis);
  const Assessment& assessment = analysis.assessment;
  const PartitionAssessment& primary = get_assessment(analysis, partition);

  double get_score(std::string_view metric) const {
    return ml::get_score_value(best_trial.scores, partition, metric);
  }
  std::string format_in_target_unit(double value) const {
    return document::format_with_unit(value, analysis.target.unit);
  }
  // Returns a description of the strongest naive baseline on `partition_name`, which must have a
  // Comparison.
  std::string describe_naive_baseline(std::string_view partition_name) const {
    return describe_baseline(analysis,
                             analysis.trials[find_naive_skill(analysis, partition_name)->trial],
                             partition_name);
  }
};

// Returns "180 samples that it was not fitted to".
std::string describe_primary_samples(const SummaryContext& context);

std::string write_headline(const SummaryContext& context);
std::string describe_regression_performance(const SummaryContext& context);
std::string describe_comparisons(const SummaryContext& context);
std::string describe_key_inputs(const SummaryContext& context);
std::string describe_generalization(const SummaryContext& context);

// Returns one sentence on `validation`: its status, its scores, and the reference partition's
// scores.
std::string describe_validation(const SummaryContext& context,
                                const ValidationAssessment& validation);

}  // namespace thalweg::study
