// In this file, `fold_index` 0 is the outer fold, and the inner folds are numbered from 1.
#pragma once

#include <vector>

#include "analyses/study/plan/analysis_plan.hpp"
#include "model_selection/cross_validation.hpp"

namespace thalweg::study {

// Limits the features that a learner receives from a wide table. Each fold ranks the features by
// gain on its own training rows.
class FeaturePrefilter {
 public:
  FeaturePrefilter(const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits);

  // Returns `candidate` with the features of each fold reduced to its learner's limit.
  model_selection::ModelCandidate limit_features(model_selection::ModelCandidate candidate) const;

 private:
  model_selection::FeatureSet select_top_features(model_selection::FeatureSet features,
                                                  std::size_t max_count,
                                                  std::size_t fold_index) const;

  const AnalysisPlan& plan_;
  std::vector<std::vector<double>> gains_;  // Indexed by fold, then by feature.
};

}  // namespace thalweg::study
