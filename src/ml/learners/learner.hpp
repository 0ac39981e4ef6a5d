#pragma once

#include <cmath>
#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/names/option.hpp"
#include "base/progress.hpp"
#include "base/random.hpp"
#include "ml/learners/learner_traits.hpp"
#include "ml/postprocess/postprocessor.hpp"
#include "ml/predictors/predictor.hpp"
#include "ml/tree/binning/training_column.hpp"

namespace thalweg::ml {

// A row whose target is known only to lie in [low, high]. One bound may be infinite.
struct CensoredTarget {
  RowIndex row;
  double low, high;
};

struct TrainingSet {
  std::vector<const TrainingColumn*> features;
  std::span<const double> target;
  std::span<const double> weights;  // Positive. If empty, every weight is 1.
  // A permutation of the rows. A learner that needs a validation set takes it from the end, which
  // keeps it consistent with the study's split. If empty, the row order is used.
  std::span<const RowIndex> holdout_order;
  const Progress* progress = nullptr;
  std::size_t class_count = 0;  // 0 for regression. Otherwise `target` holds class indices.

  bool is_log = false;            // `target` is log-transformed.
  bool is_in_time_order = false;  // If true, predictions are for times after the last row.
  // For these rows, `target` holds the conditional expectation under a linear model whose residual
  // standard deviation is `noise_stddev`.
  std::span<const CensoredTarget> censored;
  double noise_stddev = 0;

  std::size_t row_count() const { return target.size(); }
  TaskType task_type() const { return get_task_type(class_count); }
  // Returns 0 for the last row, rising to nearly 1 for the first. Always 0 unless
  // `is_in_time_order`.
  double relative_age(std::size_t row) const {
    return is_in_time_order ? (row_count() - 1.0 - row) / row_count() : 0;
  }
  double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
  TrainingSet with_target(std::span<const double> new_target) const {
    return {features, new_target,  weights, holdout_order,
            progress, class_count, false,   is_in_time_order};
  }
  Matrix matrix() const;
  double compute_total_weight() const;
  double compute_target_mean() const;
  std::vector<double> compute_class_priors() const;
  void throw_if_cancelled() const {
    if (progress != nullptr) progress->throw_if_cancelled();
  }
};

// A copy of the selected rows of a training set, in the order of `rows`. Censoring information is
// dropped.
class TrainingSubset {
  std::deque<TrainingColumn> columns_;
  std::vector<double> target_, weights_;

 public:
  TrainingSubset(const TrainingSet& source, std::span<const RowIndex> rows);
  TrainingSubset(const TrainingSubset&) = delete;
  TrainingSubset& operator=(const TrainingSubset&) = delete;

  TrainingSet set;
};

// Returns `count` exponential decay weights. The last is 1; a weight halves every `half_life *
// count` rows before it.
std::vector<double> compute_decay_weights(std::size_t count, double half_life);

struct Parameter {
  std::string name, value;

  bool operator==(const Parameter&) const = default;
};
using Parameters = std::vector<Parameter>;

// The values to try for one hyperparameter.
struct SearchDimension {
  std::string name;
  std::vector<std::string> values;
};

// A learning algorithm and its hyperparameters, with the names and defaults of its reference
// library. Fixed properties are in `LearnerTraits`; the virtual functions depend on
// hyperparameters.
class Learner {
 public:
  virtual ~Learner() = default;

  virtual LearnerTraits get_traits() const = 0;
  virtual std::vector<Option> get_options() = 0;
  // Throws InputError if an option, or a combination of options, is invalid.
  virtual void validate() const {}
  // Throws InputError if `data` has classes or weights that the learner does not support.
  Predictor fit(const TrainingSet& data, Random random) const;
  // Returns a note on `predictor`, a result of `fit`, for the study's notes, or nullopt.
  virtual std::optional<Diagnostic> describe_fit(const Predictor& /*predictor*/) const {
    return {};
  }

  // Returns the minimum number of rows that the learner needs to make a split.
  virtual std::size_t get_min_rows_to_split() const { return 2; }

  // Returns the skewness above which the target is log-transformed for this learner.
  virtual double get_log_skewness_threshold() const { return HUGE_VAL; }

  // If this learner predicts for the end of a time series, returns the learner to use for rows
  // dated within the training period, which gets the sample time as a feature. Otherwise returns
  // null.
  virtual std::unique_ptr<Learner> make_dated_learner() const { return nullptr; }

  // Returns the dimensions of a random hyperparameter search.
  virtual std::vector<SearchDimension> get_search_space() const { return {}; }
  // Whether a fit with fewer trees is a prefix of a fit with more trees.
  virtual bool supports_staged_prediction(std::size_t /*class_count*/) const { return true; }

  void set_option(std::string_view name, std::string_view value);

 private:
  virtual Predictor fit_predictor(const TrainingSet& data, Random random) const = 0;
};

}  // namespace thalweg::ml
