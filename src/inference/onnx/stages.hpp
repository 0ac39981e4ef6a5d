// The stages of `predict` as ONNX operators. The tests compare them with the implementations in
// src/pipeline.
#pragma once

#include <optional>

#include "inference/onnx/operators.hpp"
#include "pipeline/model.hpp"

namespace thalweg::inference::onnx {

// Declares the raw columns as graph inputs. Returns one encoded column per model input, before
// imputation and scaling.
std::vector<Tensor> encode_inputs(Graph& graph, std::span<const features::FeatureEncoder> inputs);

// Returns the derived column `input`. Throws InputError if its formula uses a function with no ONNX
// implementation.
Tensor compute_formula(const features::FeatureEncoder& input, const std::vector<Tensor>& sources);

// A predictor's features, as one matrix and as separate columns.
struct FeatureTensors {
  Tensor matrix;
  std::vector<Tensor> columns;
};

Tensor evaluate_term(const ml::LinearTerm& term, const Tensor& x);

struct ImputedTensors {
  FeatureTensors rows;
  std::optional<Tensor> error_factors;  // nullopt if the imputer covers no input.
};
ImputedTensors impute(const ml::Imputer& imputer, FeatureTensors rows);

// `ensemble` must not predict a distribution.
Tensor predict_trees(const ml::Ensemble& ensemble, const FeatureTensors& rows);
struct DistributionTensors {
  Tensor location, log_scale;
  bool is_log_normal;
};
DistributionTensors predict_distribution(const ml::Ensemble& ensemble, const FeatureTensors& rows);

struct RawPredictionTensors {
  Tensor values;
  std::optional<Tensor> ensemble_stddev;
  std::optional<DistributionTensors> distribution;
};
RawPredictionTensors predict_raw(const ml::Predictor& predictor, const FeatureTensors& rows);

struct RegressionTensors {
  Tensor predicted;
  std::optional<Tensor> lower, upper, exceedance_probability;
};
RegressionTensors postprocess_regression(const pipeline::Model& model,
                                         const RawPredictionTensors& raw,
                                         const std::optional<Tensor>& error_factors);
Tensor clamp_to_bounds(const ml::ConformalInterval& interval, const Tensor& value);

Tensor calibrate_probabilities(const ml::Calibration& calibration, const Tensor& raw,
                               const std::optional<Tensor>& temperatures);
// Returns the class index of each row.
Tensor apply_decision_rule(const ml::DecisionRule& decision, const Tensor& probabilities);

}  // namespace thalweg::inference::onnx
