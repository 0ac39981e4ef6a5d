#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"
#include "model_selection/cross_validation.hpp"

namespace thalweg::study {

// Returns the indices into `rows` of the censored values of `column`.
std::vector<std::uint32_t> find_censored_indices(const table::Column& column,
                                                 std::span<const RowIndex> rows);

// Copies candidate results into the trials of an analysis, converting table rows to sample indices.
class TrialDetailsBuilder {
 public:
  TrialDetailsBuilder(const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits);

  // Copies the scores of `result` into `trial`. A learner's best trial also gets its predictions,
  // and SHAP values if it has a model.
  void fill_trial(Trial& trial, const model_selection::CandidateResult& result, bool is_best) const;

 private:
  std::vector<std::uint32_t> get_sample_indices(std::span<const RowIndex> rows) const;
  std::vector<RowIndex> subsample_rows(bool use_test_rows, std::size_t max_count) const;
  std::vector<std::vector<double>> encode_features(const Trial& trial, const pipeline::Model& model,
                                                   std::span<const RowIndex> rows) const;
  std::vector<ShapValues> compute_trial_shap(const Trial& trial, const pipeline::Model& model,
                                             std::span<const RowIndex> rows) const;
  void add_shap(Trial& trial, const model_selection::CandidateResult& result) const;
  std::vector<Predictions> get_partition_predictions(
      const model_selection::CandidateResult& result) const;
  void add_preview_predictions(Trial& trial, const model_selection::CandidateResult& result) const;
  void add_importances(Trial& trial, const pipeline::Model& model) const;
  void add_interactions(Trial& trial, const pipeline::Model& model) const;

  const AnalysisPlan& plan_;
  const model_selection::NestedCvSplits& cv_splits_;
  std::unordered_map<RowIndex, std::uint32_t> sample_index_by_row_;
};

}  // namespace thalweg::study
