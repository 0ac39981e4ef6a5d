// Derives everything that the report states or draws from the predictions and scores of a study.
#pragma once

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Sets the status of each skill, the evaluation of each learner's best trial, and the assessment.
void evaluate_analysis(Analysis& analysis);

// Sets the correlated pairs of each analysis. This is a separate step because the analyses of a
// target share the measurements that its first split stores.
void evaluate_collinearity(Result& result);

}  // namespace thalweg::study
