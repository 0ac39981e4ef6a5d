#pragma once

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns a Result for arsenic in 40 wells, with the trials of `make_result_fixture`, each on
// inputs X1 and X2. The ten test wells are five low, two medium and three high. The study's
// decision rule flags four, with two true positives; the argmax rule flags one, a true positive.
Result make_classification_fixture();

}  // namespace thalweg::study
