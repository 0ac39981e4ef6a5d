#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the best trial's flagged, detected and missed counts under each decision rule.
document::TableBlock make_rule_table(const Analysis& analysis);
// Each returns the scores of every learner's best trial under each decision rule: overall, and per
// class.
document::TableBlock make_overall_class_table(const Result& result, const Analysis& analysis);
document::TableBlock make_per_class_table(const Result& result, const Analysis& analysis);

document::BulletList list_class_score_definitions();

}  // namespace thalweg::study
