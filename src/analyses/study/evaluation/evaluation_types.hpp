// The statistics derived from one trial's predictions, other than its scores.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/measurement.hpp"
#include "ml/metrics/classification_curves.hpp"
#include "ml/metrics/confusion_matrix.hpp"
#include "ml/metrics/ranking_curves.hpp"
#include "stats/box_plot.hpp"

namespace thalweg::study {

// A calibration curve omits the bins with fewer samples.
constexpr std::size_t min_calibration_bin_size = 5;

// The one-vs-rest curves of a class. `roc` also holds the precision-recall curve.
struct ClassCurves {
  std::vector<ml::RocPoint> roc;
  std::vector<ml::CalibrationBin> calibration;
};

// Shows where the members of a set lie in a ranking of the samples.
struct RankingCurve {
  double member_count = 0, non_member_count = 0;
  double score = missing_value;  // The accuracy ratio, or the enrichment score.
  ml::Polyline points;
  std::vector<double> barcode;  // Only for an enrichment.
};

// The predictions of a regression target compared with its limit.
struct LimitEvaluation {
  ml::DetectionCounts exceedances;  // A sample is positive if it is outside the limit.
  RankingCurve accuracy_profile;
  std::vector<ml::CalibrationBin> calibration;  // Of Predictions::exceedance_probability.
};

struct PartitionEvaluation {
  std::string partition;
  // Classification: one per decision rule, the study's rule first. Regression: one of the grades,
  // if there are any.
  std::vector<ml::ConfusionMatrix> confusion_matrices;
  LimitEvaluation limit;                  // Empty without Grading::limit.
  std::vector<RankingCurve> enrichments;  // Parallel to Grading::sets.
};

// The errors (predicted minus observed) of a non-empty subset of the primary partition.
struct ErrorGroup {
  std::string name;  // Empty for a range of observed values.
  std::size_t sample_count;
  double min_observed, max_observed;
  double bias, rmse;
  stats::BoxPlot box;  // Without its outliers.
};

// Every trial of an analysis has the same groups, in the same order.
struct ErrorGroups {
  // Three-month groups, named by their months because season names depend on the hemisphere.
  std::vector<ErrorGroup> by_season;
  std::vector<ErrorGroup> by_concentration;  // Up to five quantile bins, in ascending order.
  std::vector<ErrorGroup> by_station;  // Stations with at least `min_samples_for_nse` samples.
};

// See ratings.hpp. A rating that does not apply is empty.
struct Ratings {
  std::string nse, pbias;
  bool meets_acceptance_criteria = false;
};

struct TrialEvaluation {
  std::vector<PartitionEvaluation> partitions;  // Parallel to Trial::predictions.
  // The remaining fields describe the primary partition.
  std::vector<ClassCurves> class_curves;  // One per class.
  ErrorGroups error_groups;               // Only for regression.
  Ratings ratings;
};

}  // namespace thalweg::study
