#pragma once

#include "analyses/study/result.hpp"

namespace thalweg::study {

TrialEvaluation evaluate_trial(const Analysis& analysis, const Trial& trial);

}  // namespace thalweg::study
