// Limits on the computation for a large table. Fitting time is proportional to the cell count,
// which is training rows * features * classes (1 for regression). Every limit is therefore in rows
// or cells, and none depends on the machine.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "analyses/study/plan/learner_config.hpp"
#include "base/diagnostic.hpp"
#include "model_selection/splits/splitter.hpp"

namespace thalweg::study {

struct ComputeBudget {
  // Only learners whose features, or rows, are limited have an entry.
  std::map<std::string, std::size_t, std::less<>> max_features_by_learner, max_rows_by_learner;
  std::size_t max_explained_rows = 1000;
  bool has_sampled_folds = false;
  std::vector<Diagnostic> notes;  // For the methods section.
};

// Removes from `learner_configs` those that are too slow for `task_size`, subsamples `folds`, and
// records in `budget` the limits on the other learners and on SHAP.
void apply_compute_budget(ml::TaskSize task_size, int seed,
                          std::vector<const LearnerConfig*>& learner_configs,
                          std::vector<model_selection::RowSplit>& folds, ComputeBudget& budget);

}  // namespace thalweg::study
