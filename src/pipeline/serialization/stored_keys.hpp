// The key of each stored member in a model file. A member may be renamed freely. Changing or adding
// a key changes the format, and needs a step in migration.cpp.
#pragma once

#include <concepts>
#include <type_traits>

#include "pipeline/model.hpp"

namespace thalweg::pipeline::model_file {

template <class Value, class Struct>
concept MaybeConst = std::same_as<std::remove_const_t<Value>, Struct>;

// Each overload calls `visit(key, member)` for every stored member of `value`.

void visit_keys(MaybeConst<features::FeatureEncoder> auto& value, auto visit) {
  visit("header", value.header);
  visit("name", value.name);
  visit("unit", value.unit);
  visit("is_category", value.is_category);
  visit("categories", value.categories);
  visit("has_gaps", value.has_missing);
  visit("least", value.min_value);
  visit("most", value.max_value);
  visit("without_limit", value.default_substitute);
  visit("highest_useful_limit", value.max_informative_limit);
  visit("formula", value.formula);
  visit("sources", value.sources);
  visit("is_time", value.is_time);
}

void visit_keys(MaybeConst<ml::ConformalInterval> auto& value, auto visit) {
  visit("level", value.level);
  visit("floor", value.min_value);
  visit("ceiling", value.max_value);
  visit("least_allowed", value.lower_limit);
  visit("most_allowed", value.upper_limit);
  visit("detection_limit", value.detection_limit);
  visit("constant", value.scale_intercept);
  visit("slope", value.scale_slope);
  visit("per_doubt", value.stddev_coefficient);
  visit("below", value.lower_quantile);
  visit("above", value.upper_quantile);
  visit("errors", value.residual_quantiles);
  visit("least_chance", value.min_probability);
}

void visit_keys(MaybeConst<ml::Score> auto& value, auto visit) {
  visit("part", value.partition);
  visit("metric", value.metric);
  visit("value", value.value);
  visit("decision", value.decision);
}

void visit_keys(MaybeConst<features::ImputerScaler> auto& value, auto visit) {
  visit("fill", value.fill_value);
  visit("centre", value.offset);
  visit("spread", value.scale);
}

void visit_keys(MaybeConst<ml::TargetScale> auto& value, auto visit) {
  visit("is_log", value.is_log);
  visit("smearing", value.smearing);
}

void visit_keys(MaybeConst<ml::LinearTerm> auto& value, auto visit) {
  visit("least", value.min_value);
  visit("most", value.max_value);
  visit("is_log", value.is_log);
  visit("centre", value.offset);
  visit("slope", value.slope);
  visit("of_category", value.category_effects);
}

void visit_keys(MaybeConst<ml::LinearOutput> auto& value, auto visit) {
  visit("intercept", value.intercept);
  visit("terms", value.terms);
}

void visit_keys(MaybeConst<ml::LinearModel> auto& value, auto visit) {
  visit("outputs", value.outputs);
}

void visit_keys(MaybeConst<ml::Kernel> auto& value, auto visit) {
  visit("gamma", value.gamma);
  visit("degree", value.degree);
  visit("offset", value.offset);
}

void visit_keys(MaybeConst<ml::KernelMachine> auto& value, auto visit) {
  visit("kernel", value.kernel);
  visit("vectors", value.support_vectors);
  visit("coefficients", value.coefficients);
  visit("intercept", value.intercept);
}

void visit_keys(MaybeConst<ml::KernelModel> auto& value, auto visit) {
  visit("features", value.basis);
  visit("machine", value.machine);
}

void visit_keys(MaybeConst<ml::Blend::Member> auto& value, auto visit) {
  visit("name", value.name);
  visit("weight", value.weight);
  visit("linear", value.linear);
  visit("kernel", value.kernel);
}

void visit_keys(MaybeConst<ml::NoveltyDetector> auto& value, auto visit) {
  visit("features", value.basis);
  visit("rows", value.reference_rows);
  visit("reach", value.distance_threshold);
}

void visit_keys(MaybeConst<ml::Calibration> auto& value, auto visit) {
  visit("offsets", value.offsets);
  visit("slope", value.slope);
  visit("of_shares", value.input_is_probability);
  visit("pad", value.epsilon);
}

void visit_keys(MaybeConst<ml::DecisionRule> auto& value, auto visit) {
  visit("weights", value.weights);
  visit("concern", value.positive_class);
  visit("threshold", value.threshold);
  visit("neighbour", value.adjacent_class);
  visit("lean", value.cost_ratio);
}

void visit_keys(MaybeConst<ml::Postprocessor> auto& value, auto visit) {
  visit("scale", value.scale);
  visit("interval", value.interval);
  visit("calibration", value.calibration);
  visit("decision", value.decision_rule);
}

void visit_keys(MaybeConst<features::JoinRule> auto& value, auto visit) {
  visit("is_by_station", value.is_by_station);
  visit("waits_for_end_of_day", value.waits_for_end_of_day);
}

void visit_keys(MaybeConst<features::LagFeatureSpec::Source> auto& value, auto visit) {
  visit("header", value.header);
  visit("name", value.name);
  visit("unit", value.unit);
  visit("is_category", value.is_category);
  visit("record", value.table_index);
  visit("is_renamed", value.is_renamed);
}

void visit_keys(MaybeConst<features::LagFeatureSpec> auto& value, auto visit) {
  visit("header", value.header);
  visit("source", value.source);
  visit("before", value.lag_seconds);
  visit("tolerance", value.tolerance);
  visit("keeps_stale", value.keeps_stale);
  visit("window", value.window);
  visit("statistic", value.statistic);
}

void visit_keys(MaybeConst<features::TemporalFeatureSpec> auto& value, auto visit) {
  visit("horizon", value.horizon);
  visit("stations", value.station_headers);
  visit("joins", value.joins);
  visit("looks", value.lag_features);
}

void visit_keys(MaybeConst<ml::Imputer> auto& value, auto visit) {
  visit("inputs", value.features);
  visit("terms", value.terms);
  visit("precision", value.precision);
  visit("sensitivities", value.sensitivities);
}

void visit_keys(MaybeConst<Period> auto& value, auto visit) {
  visit("end_time", value.end_time);
  visit("interval", value.interval);
  visit("imputer", value.imputer);
}

void visit_keys(MaybeConst<Model> auto& value, auto visit) {
  visit("learner", value.learner);
  visit("target", value.target);
  visit("class_names", value.class_names);
  visit("class_thresholds", value.class_thresholds);
  visit("inputs", value.features);
  visit("steps", value.imputer_scalers);
  visit("identifiers", value.identifiers);
  visit("group_columns", value.group_columns);
  visit("group", value.group);
  visit("readout", value.postprocessor);
  visit("background", value.background);
  visit("scores", value.scores);
  visit("familiarity", value.novelty_detector);
  visit("importances", value.importances);
  visit("history", value.history);
  visit("time_column", value.time_column);
  visit("station_columns", value.station_columns);
  visit("stations", value.stations);
  visit("imputer", value.imputer);
  visit("periods", value.periods);
}

}  // namespace thalweg::pipeline::model_file
