// Limits which predictions and SHAP values are written to a study's files. Scores are always
// computed from all samples.
#pragma once

#include <string>
#include <vector>

#include "analyses/study/result.hpp"
#include "base/diagnostic.hpp"

namespace thalweg::study {

// The best trial's rows are always written. Other trials' rows are written unless the file would
// exceed its row limit.
class OutputLimits {
 public:
  explicit OutputLimits(const Result& result);

  std::vector<Predictions> select_predictions(const Analysis& analysis, const Trial& trial) const;
  bool has_shap(const Analysis& analysis, const Trial& trial) const;
  // Returns one diagnostic for each kind of omitted output.
  std::vector<Diagnostic> get_notes() const;

 private:
  bool has_all_predictions_ = true, has_all_shap_ = true, subsamples_holdout_ = false;
};

}  // namespace thalweg::study
