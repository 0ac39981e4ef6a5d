// JSON serializers for the plain structs of a Result. Each key is a string literal of the stored
// format (docs/result-file.md), so renaming a member cannot change a file.
#pragma once

#include "analyses/study/result.hpp"
#include "document/json.hpp"

namespace thalweg::study {

document::Json serialize_summary(const PartitionStatistics& summary);
document::Json serialize_variable(const Variable& variable);
document::Json serialize_excluded_column(const ExcludedColumn& excluded);
document::Json serialize_excluded_input(const ExcludedInput& input);
document::Json serialize_preprocessing(const features::PreprocessingOptions& preprocessing);
document::Json serialize_readings(const SampledMeasurements& readings);
document::Json serialize_importance(const FeatureImportance& importance);
document::Json serialize_classes(const ClassificationInfo& classes);
document::Json serialize_grades(const water::GradeScale& grades);
document::Json serialize_range(const water::Range& range);
document::Json serialize_selection(const Selection& selection);
document::Json serialize_skill(const Skill& skill);
document::Json serialize_comparison(const Comparison& comparison);
document::Json serialize_skipped(const SkippedAnalysis& skipped);

}  // namespace thalweg::study
