#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the scores of each learner's best trial on the primary partition.
document::TableBlock make_best_trial_table(const Result& result, const Analysis& analysis);

// Returns the scores of every trial on every partition.
document::TableBlock make_trial_table(const Result& result, const Analysis& analysis);

// Returns a table row of `cells`, highlighted if `trial` is the best trial.
document::TableBlock::Row make_trial_row(
    const Analysis& analysis, const Trial& trial, std::vector<std::string> cells,
    document::TableBlock::Emphasis emphasis = document::TableBlock::Emphasis::none);

// Returns the definitions of the regression metrics.
document::BulletList list_score_definitions();

}  // namespace thalweg::study
