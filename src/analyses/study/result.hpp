// The results of a study. The report, figures and tables are generated from a Result alone.
// Analysis: one target, in one group of rows, under one split.
// Sample: a row that an analysis used. Other fields refer to samples by index.
// Trial: one learner on one input set, after one selector; or a baseline.
// Partition: "train", "cv" (out-of-fold predictions), "test", or an external test set's name.
// A missing value or undefined score is NaN.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "analyses/study/evaluation/assessment_types.hpp"
#include "analyses/study/evaluation/evaluation_types.hpp"
#include "base/diagnostic.hpp"
#include "features/preprocess/preprocessing.hpp"
#include "ml/metrics/score.hpp"
#include "model_selection/tuning/tuning.hpp"
#include "water/grades.hpp"
#include "water/range.hpp"

namespace thalweg::study {

struct Sample {
  std::uint32_t file_row;  // The row number in the source file.
  double time;
  std::string station;
  bool is_test;      // In the test partition or an external test set.
  bool is_censored;  // The target is a non-detect, and `observed` is its substitute.
  double observed;   // For classification, the class index.
  double longitude = missing_value, latitude = missing_value;
};

struct PartitionStatistics {
  std::string partition;  // "train", "test", an external test set's name, or "all".
  std::size_t count, censored_count;
  double mean, maximum, minimum, sd, cv;
  double correlation;  // Pearson's, with the target.
};

struct Variable {
  std::string name, unit;
  std::vector<std::string> categories;         // Empty for a numeric variable.
  std::vector<PartitionStatistics> summaries;  // Empty for a categorical variable.
  std::string determinand;                     // The catalogue symbol, or empty.
  std::string turnaround;                      // "probe", "same_day" or "slower".
  std::string guideline;                       // The text of --guideline: "10", "6.5..8.5".
};

// The measurements of all samples, or of a bounded subsample spread over them.
struct SampledMeasurements {
  std::vector<std::uint32_t> sample_indices;
  // One vector for the raw target and then one per input, parallel to `sample_indices`. A value is
  // a measurement, a censored value's substitute, a category index, or NaN.
  std::vector<std::vector<double>> values;
  std::vector<std::vector<std::uint32_t>> censored_indices;  // For each of `values`.
};

struct ExcludedColumn {
  std::string column, reason;  // "date", "it is a time".
};

// A column that the study excluded automatically, though it is strongly correlated with the target.
struct ExcludedInput {
  std::string column, reason;  // As in ExcludedColumn.
  std::string cause;           // "sparse" or "leakage".
  double correlation;          // Spearman's, with the target.
  std::size_t sample_count;    // Samples that have a value in this column.
  std::string row_filter;  // For a sparse column: a --where condition that selects those samples.
};

struct Predictions {
  std::string partition;
  std::vector<std::uint32_t> sample_indices;
  std::vector<double> predicted, lower, upper;  // The bounds are NaN without an interval.
  // For classification: a row-major matrix of samples by classes. `predicted` then holds the class
  // index under the study's decision rule, and `labels_by_rule` holds it under each of
  // ClassificationInfo::other_rules.
  std::vector<double> probabilities;
  std::vector<std::vector<double>> labels_by_rule;
  std::vector<double> exceedance_probability;  // Empty if the target has no limit.
};

// base + the sum of a sample's contributions = its prediction, in the target's unit.
struct ShapValues {
  std::string method;  // A phrase for the report: "exact, path-dependent".
  double base = 0;
  // The maximum over the contributions, if they were estimated by sampling.
  double standard_error = 0;
  std::vector<std::uint32_t> sample_indices;
  // Indexed by the trial's input, then by sample. A value is a measurement, a censored value's
  // substitute, a category index, or NaN.
  std::vector<std::vector<double>> values, contributions;
  // Only for a model of the target's log: base * the product of a sample's factors = its
  // prediction.
  std::vector<std::vector<double>> factors;
  // Only for the best trial, if it is a tree classifier: for each pair of inputs, the mean absolute
  // SHAP interaction value over a subsample. The diagonal holds the main effects.
  std::vector<std::vector<double>> interactions;
  std::vector<std::vector<std::uint32_t>> censored_indices;  // For each of `values`.
};

// The importance of one feature to a model.
struct FeatureImportance {
  double gain;         // Fraction of the total split gain. NaN if the model has no trees.
  double permutation;  // Increase in holdout log loss when the feature is permuted.
};

struct StationScores {
  std::string station;
  std::size_t sample_count;
  std::vector<ml::Score> scores;  // All from one partition.
};

struct Trial {
  std::string selector;   // Empty if no selector was used.
  std::size_t input_set;  // Numbered from 1; 0 for "mean" and "persistence", which have no inputs.
  std::string model;      // The learner's name, such as "xgboost".
  std::vector<ml::Score> scores;
  // If false, the trial has no `predictions`, `stations` or SHAP values. SHAP values also need
  // inputs.
  bool is_best_per_learner = false;
  std::vector<Predictions> predictions;
  ShapValues shap;
  std::vector<std::size_t> inputs;  // The selected features, as indices into Analysis::inputs.
  bool is_baseline = false;         // "mean", "persistence" and "linear".
  bool is_selectable = true;        // False for a baseline that is only a reference.
  std::vector<model_selection::TuningResult> tuning_results;  // The best first. Empty if not tuned.
  // For each holdout partition, if there are several stations.
  std::vector<StationScores> stations;
  double training_seconds = 0;  // One fit to the training rows, excluding selection and tuning.
  double test_seconds = 0;      // Prediction of the test rows.
  // Replaces `shap` for classification: one per class, in log-odds. With two classes, a class's
  // probability is the logistic function of its total; with more, the softmax of all the totals.
  std::vector<ShapValues> class_shap;
  std::vector<FeatureImportance> importances;  // For classification: one per item of `inputs`.
  // If training samples were explained: SHAP values of a few holdout samples, as examples. One for
  // regression, or one per class.
  std::vector<ShapValues> example_shap;
  // Only if not `is_best_per_learner`, in a small regression analysis: the predictions for the
  // training partition, without intervals, and for the primary partition.
  std::vector<Predictions> preview_predictions;
  TrialEvaluation evaluation;  // Empty unless `is_best_per_learner`.
};

// The result of one selector on one input set.
struct Selection {
  struct FeatureScore {
    std::size_t input;  // Index into Analysis::inputs.
    // On the training rows: the F statistic, mutual information in nats, or for "rfe" the input's
    // fraction of the forest's gain when it was eliminated, or in the last round.
    double score;
    bool is_selected;
    std::size_t selected_fold_count;  // Out of Analysis::fold_count.
  };

  std::string selector;  // "f_statistic", "mutual_information" or "rfe".
  std::size_t input_set;
  std::vector<FeatureScore> feature_scores;  // The best first.
};

// Skill is 1 - (RMSE of the best trial) / (RMSE of `trial`), on the same samples. `lower` and
// `upper` bound its 95% paired block bootstrap interval; if that spans 0, the difference is not
// significant.
struct Skill {
  std::size_t trial;
  double value, lower, upper;
  SkillStatus status = SkillStatus::untested;
  bool is_clearly_negative = false;  // True if `trial` is significantly better than the best trial.
};

// The sample that contributes most to the best trial's squared error on one partition.
struct LargestError {
  std::uint32_t sample = 0;
  // Of the partition's sum of squared errors. NaN for classification.
  double fraction = missing_value;
};

struct Comparison {
  std::string partition;
  // The trial, other than the best, with the lowest RMSE on `partition`.
  std::size_t best_baseline;
  std::vector<Skill> skills;  // Against each other learner's best trial, including baselines.
  // `skills` with every station weighted equally. Empty unless the task is regression and the
  // partition has several stations, most of them with repeated samples.
  std::vector<Skill> station_skills;
  LargestError largest_error;
};

// The best trial's learner, refitted on a subset of the inputs.
struct FeatureAblation {
  // "probe": field readings; "sooner": all inputs known sooner than the target; "location": only if
  // there are coordinates.
  std::string kind;
  std::vector<std::size_t> inputs;
  std::vector<ml::Score> scores;  // On the primary partition. Empty if `inputs` is empty.
};

// For classification, log loss replaces RMSE in model selection and comparison.
// Probability metrics: log_loss, brier, auc, auc:CLASS.
// Metrics per decision rule: accuracy, kappa, mcc, precision:CLASS, sensitivity:CLASS, f1:CLASS,
// and flagged (the fraction of samples assigned to `positive_class`).
struct ClassificationInfo {
  std::vector<std::string> names;  // Empty for regression.
  // In the target's unit, if the classes were binned from a number.
  std::vector<double> thresholds;
  std::size_t positive_class = 0;
  // "balanced": the argmax of probability / class prior, with near ties between `positive_class`
  // and its adjacent class resolved to `positive_class`.
  // "likeliest": the argmax of the probabilities.
  // "sensitivity": `positive_class` if its probability is at least `threshold`.
  std::string rule;
  std::vector<std::string> other_rules;  // Score::decision names the rule of each score.
  // The requested sensitivity, and the best trial's threshold for it.
  double sensitivity = missing_value, threshold = missing_value;
};

struct SampleSet {
  std::string name;  // The row condition: "Tw>=20".
  std::vector<bool> is_member;
};

// Criteria other than error for a regression target. They add these metrics to each learner's best
// trial: the decision rule metrics of ClassificationInfo, accuracy_ratio, enrichment:SET and
// enrichment_p:SET.
struct Grading {
  water::GradeScale grades;  // May be empty.
  std::optional<water::Range> limit;
  std::vector<SampleSet> sets;
};

// Sample statistics grouped by one column, such as the type of water source.
struct Breakdown {
  struct Group {
    std::string name;
    std::size_t sample_count;
    std::vector<std::size_t> class_counts;
    // The raw target, then each input. Empty for a categorical variable.
    std::vector<PartitionStatistics> summaries;
  };

  std::string column;
  std::vector<Group> groups;  // Empty without --summarise-by.
};

struct Analysis {
  Variable target;
  std::string group;
  // "time:0.7", "random:0.8", "stratified:0.7", "group:river" or "none". A repeated split ends in
  // its repeat number: "random:0.8#2".
  std::string split;
  // If 0, the first holdout partition selected `best_trial`, which is optimistic.
  std::size_t fold_count;
  std::vector<Variable> inputs;
  std::vector<ExcludedColumn> excluded_columns;
  std::vector<std::vector<std::size_t>> input_sets;  // Indices into `inputs`.
  std::vector<Sample> samples;  // In time order, if there is a time; then each external test set's.
  std::vector<Trial> trials;
  std::size_t best_trial;  // Index into `trials`: the lowest RMSE on the selection partition.
  std::vector<Diagnostic> notes;  // Every change to the data.
  // Reasons not to trust the result, the most severe first. docs/result-file.md lists the codes.
  std::vector<Diagnostic> warnings;
  std::vector<std::string> external_test_names;  // Partition names.
  std::vector<Selection> selections;
  // For "test" and then each external test set; with neither, for "cv". The first is the primary
  // partition, which the summary reports.
  std::vector<Comparison> comparisons;
  std::vector<FeatureAblation> ablations;
  ClassificationInfo classes;
  Grading grading;
  Breakdown breakdown;
  // Only for the first split, since the others have the same samples.
  SampledMeasurements measurements;
  features::PreprocessingOptions preprocessing;
  std::string horizon;                    // The forecast horizon, such as "1d".
  bool uses_censored_likelihood = false;  // A censored target was fitted and scored as an interval.
  std::size_t removed_outlier_count = 0;  // Training rows only.
  std::vector<Diagnostic> budget_notes;   // The computation skipped for a large table.
  std::vector<std::string> row_filters;   // The conditions of --where.
  std::vector<ExcludedInput> excluded_inputs;  // The most strongly correlated first.
  bool is_repeat = false;  // `split` ends in a repeat number, and not in a name such as "Site #2".
  Assessment assessment;
  std::vector<CorrelatedPair> correlated_pairs;  // In order of importance.
};

struct LearnerSummary {
  std::string name, title;  // "xgboost", "XGBoost".
  std::string description;  // The algorithm's origin, and its agreement with the reference library.
  std::vector<ml::Parameter> parameters;  // A comma-separated value lists the values searched.
  std::vector<std::string> changed_parameters;  // Names of the parameters with non-default values.
};

// A group that could not be analysed.
struct SkippedAnalysis {
  std::string target, group, split, reason;  // The reason is a sentence.
};

struct Result {
  std::string source, checksum;
  std::size_t input_row_count;
  std::vector<Diagnostic> notes;  // From reading the file.
  int seed;
  double interval_level;  // The nominal coverage of the prediction intervals.
  std::vector<LearnerSummary> learners;
  std::vector<Analysis> analyses;  // By target, then group, then split.
  std::vector<SkippedAnalysis> skipped;
  bool has_full_files = false;  // The output files list every prediction and SHAP value.
};

}  // namespace thalweg::study
