// A study's CSV files. Every row starts with the key columns: target, group, split, selector, input
// set and model.
#pragma once

#include <string>

#include "analyses/study/result.hpp"

namespace thalweg::study {

std::string write_metrics_csv(const Result& result);
std::string write_predictions_csv(const Result& result);
std::string write_shap_csv(const Result& result);

}  // namespace thalweg::study
