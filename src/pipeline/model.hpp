#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "features/preprocess/feature_encoder.hpp"
#include "features/preprocess/preprocessing.hpp"
#include "features/preprocess/temporal_feature_spec.hpp"
#include "ml/metrics/score.hpp"
#include "ml/postprocess/imputer.hpp"
#include "ml/postprocess/novelty_detector.hpp"
#include "ml/postprocess/postprocessor.hpp"
#include "ml/predictors/predictor.hpp"

namespace thalweg::pipeline {

// A time range of the training data, with its own prediction interval and imputer.
struct Period {
  // Inclusive. The period starts after the previous period's `end_time`.
  double end_time = missing_value;
  ml::ConformalInterval interval;
  ml::Imputer imputer;
};

// Everything needed to predict and explain one target from a table's raw columns.
struct Model {
  std::string learner;
  features::FeatureEncoder target;
  std::vector<std::string> class_names;
  std::vector<features::FeatureEncoder> features;
  std::vector<features::ImputerScaler> imputer_scalers;  // One per feature.
  std::vector<std::string> identifiers;                  // The headers of the sample ID columns.
  // A per-group model applies only to rows whose `group_columns` have the label `group`.
  std::vector<std::string> group_columns;
  std::string group;
  ml::Predictor predictor;
  ml::Postprocessor postprocessor;
  // For each feature, its values in a few training rows: the background data for interventional
  // SHAP, which explains models that are not a sum of trees.
  std::vector<std::vector<double>> background;
  std::vector<ml::Score> scores;
  // The remaining members are set only in a model that will be saved.
  ml::NoveltyDetector novelty_detector;
  std::vector<double> importances;  // Each feature's fraction of the total absolute SHAP value.
  features::TemporalFeatureSpec history;
  // The class boundaries in the target's unit, if the classes were derived from a numeric target. A
  // value on a boundary is in the lower class.
  std::vector<double> class_thresholds;
  std::string time_column;  // The header of the training samples' time, if they had one.
  // The headers that name a station, and the training rows' stations: normalized labels, sorted.
  std::vector<std::string> station_columns, stations;
  // `imputer` and `postprocessor.interval` apply to rows that are undated or later than the last
  // period.
  ml::Imputer imputer;
  std::vector<Period> periods;  // In time order.
  // Set if `predictor` is fitted for the end of the training period. `dated_model` predicts the
  // rows that fall in one of its own `periods`. Its features are this model's, followed by the
  // sample time.
  std::shared_ptr<const Model> dated_model;

  ml::TaskType task_type() const { return ml::get_task_type(class_names.size()); }
  // Returns the end time of the last period, including those of `dated_model`; NaN if there is
  // none.
  double get_record_end() const;
  // Returns null if `time` is NaN or later than the last period.
  const Period* find_period(double time) const;

  // `transformed` has been encoded and passed through `imputer_scalers`. `times` has each row's
  // sample time, or is empty if the rows are undated.
  ml::ImputedRows impute(const Matrix& transformed, std::span<const double> times = {}) const;
  ml::PredictionBatch predict(const Matrix& transformed, std::span<const double> times = {}) const;
  // Returns the predictor's raw predictions for undated rows, after imputation.
  std::vector<double> predict_raw(const Matrix& transformed,
                                  std::vector<double>* ensemble_stddevs = nullptr) const;
};

}  // namespace thalweg::pipeline
