#pragma once

#include "analyses/study/plan/analysis_rows.hpp"
#include "base/diagnostic.hpp"

namespace thalweg::study {

// Removes the outliers from the training rows and folds of `rows`, and returns a note that
// lists them.
//
// Outliers are detected from the features only: removing rows by their target would hide from the
// model the high values that matter most. Each fold detects outliers in its own training rows and
// keeps all its holdout rows, so every score is computed on unfiltered data.
Diagnostic remove_training_outliers(const AnalysisSpec& spec,
                                    const model_selection::LearningTask& task, AnalysisRows& rows);

}  // namespace thalweg::study
