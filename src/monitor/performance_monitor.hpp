// A result is a laboratory measurement of a sample that has a prediction.
// Its normalized error is |error| / the interval's half-width on that side, so at most 1 means
// covered.
#pragma once

#include <deque>
#include <map>

#include "inference/predictions.hpp"

namespace thalweg::monitor {

// A model's performance on its most recent results.
struct MonitorStatus {
  std::size_t result_count = 0;  // The total, not only the recent ones.
  double rmse = missing_value;
  double coverage = missing_value;  // Of the unwidened intervals; for classification, the accuracy.
  double interval_scale = 1;
  bool needs_retraining = false;
};

// Matches one target's predictions at one station with lab results, and tracks their rolling error.
class PerformanceMonitor {
 public:
  // Stores a reference to `model`. A result is matched to the last prediction at most `window`
  // seconds before it.
  PerformanceMonitor(const pipeline::Model& model, double window, double horizon);

  // Stores `prediction`, keeping the last `max_history_size`, and widens its interval if recent
  // coverage is too low. `row_result` is a result from the same row, and affects only later
  // predictions.
  void record_prediction(double time, inference::Prediction& prediction, Measurement row_result,
                         std::size_t max_history_size);
  // Scores `result`, or queues it until predictions reach `time`. For classification, `result` is a
  // class index.
  void record_result(double time, Measurement result);
  // Matches all queued results to the predictions made so far.
  void match_all_pending() { match_pending_before(HUGE_VAL); }

  const pipeline::Model& model() const { return model_; }
  const MonitorStatus& status() const { return status_; }
  double study_rmse() const { return study_rmse_; }
  std::size_t unmatched_count() const { return unmatched_count_; }

 private:
  struct StoredPrediction {
    double time, predicted, lower, upper;
    bool is_scored = false;
  };
  struct ScoredResult {
    double error, normalized_error;
  };

  void match_pending_before(double time);
  void match_result(double time, Measurement result);
  void score_prediction(StoredPrediction& stored, Measurement result);
  void update_status(double time);
  void widen_interval(inference::Prediction& prediction) const;

  const pipeline::Model& model_;
  double window_, horizon_, study_rmse_, expected_coverage_;
  double failing_since_ = missing_value;
  std::deque<StoredPrediction> predictions_;
  std::multimap<double, Measurement> pending_results_;
  std::deque<ScoredResult> recent_results_;
  MonitorStatus status_;
  std::size_t unmatched_count_ = 0;
};

}  // namespace thalweg::monitor
