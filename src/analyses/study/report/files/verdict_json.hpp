#pragma once

#include "analyses/study/result.hpp"
#include "document/json.hpp"

namespace thalweg::study {

// Returns the field `verdict` of an analysis in result.json: its Assessment, and its headline.
document::Json serialize_verdict(const Result& result, const Analysis& analysis);

const char* get_skill_status_key(SkillStatus status);

}  // namespace thalweg::study
