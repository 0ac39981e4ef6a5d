#pragma once

#include <optional>

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"

namespace thalweg::study {

// Throws InputError if a split of `kind` would train a forecast on rows later than its test rows.
void validate_forecast_split(const StudyConfig& config, model_selection::SplitRule::Kind kind);

// Returns the index in `features` of the column that holds the target's last known value. Returns
// nullopt unless `spec` is a regression forecast that has such a feature.
std::optional<std::size_t> find_offset_feature(const AnalysisSpec& spec,
                                               const dataset::Columns& features);

// Sets `analysis.horizon` for a forecast, and adds notes on the age of the inputs and on the rows
// purged from training.
void describe_forecast(const AnalysisPlan& plan, Analysis& analysis);

}  // namespace thalweg::study
