#include "inference/predictions.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/sequence.hpp"

namespace thalweg::inference {
namespace {

constexpr DiagnosticKind no_usable_input{"no_usable_input", "no usable input"};
constexpr DiagnosticKind no_model_for_group{"no_model_for_group", "no model for this group"};
constexpr DiagnosticKind clamped_to_minimum{"clamped_to_minimum",
                                            "held at the least possible value"};
constexpr DiagnosticKind clamped_to_maximum{"clamped_to_maximum",
                                            "held at the greatest possible value"};
constexpr DiagnosticKind uncalibrated_interval{"uncalibrated_interval", "interval not calibrated"};

Prediction make_prediction(const ModelInputs& inputs, const ml::PredictionBatch& batch,
                           std::size_t i) {
  if (!inputs.has_usable_input(i)) return {.flags = {no_usable_input}};
  Prediction prediction{
      &inputs.owner, batch.predicted[i], batch.lower[i], batch.upper[i],
      batch.exceedance_probability.empty() ? missing_value : batch.exceedance_probability[i]};
  const std::size_t class_count = inputs.model.class_names.size();
  prediction.probabilities.append_range(
      std::span(batch.probabilities).subspan(i * class_count, class_count));
  prediction.flags = inputs.get_flags(i);
  if (prediction.is_class()) return prediction;
  const ml::ConformalInterval& interval = inputs.model.postprocessor.interval;
  if (prediction.predicted < interval.min_value) prediction.flags.emplace_back(clamped_to_minimum);
  if (prediction.predicted > interval.max_value) prediction.flags.emplace_back(clamped_to_maximum);
  prediction.predicted = interval.clamp_to_bounds(prediction.predicted);
  if (!interval.is_calibrated() && !std::isnan(prediction.lower))
    prediction.flags.emplace_back(uncalibrated_interval);
  return prediction;
}

void assign_priorities(std::vector<Prediction>& predictions) {
  std::vector<Prediction*> order;
  for (Prediction& prediction : predictions) {
    if (prediction.is_class()) order.push_back(&prediction);
  }
  std::ranges::stable_sort(order, std::greater(), [](const Prediction* prediction) {
    return prediction->probabilities[prediction->model->postprocessor.decision_rule.positive_class];
  });
  for (std::size_t i = 0; i < order.size(); ++i) order[i]->priority = i + 1;
}

}  // namespace

const std::string& Prediction::class_name() const {
  return model->class_names[static_cast<std::size_t>(predicted)];
}

double Prediction::get_probability(const std::string& name) const {
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    if (model->class_names[i] == name) return probabilities[i];
  }
  return missing_value;
}

std::vector<std::vector<Prediction>> predict_rows(const ModelRouter& router) {
  const std::vector<ml::PredictionBatch> batches =
      map_to_vector(router.inputs, &ModelInputs::predict);
  return map_to_vector(router.targets, [&](const ModelRouter::TargetRoutes& target) {
    std::vector<Prediction> predictions(target.row_routes.size());
    parallel_for_blocks(predictions.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        const auto& route = target.row_routes[row];
        predictions[row] = route ? make_prediction(router.inputs[route->model_index],
                                                   batches[route->model_index], route->position)
                                 : Prediction{.flags = {no_model_for_group}};
      }
    });
    assign_priorities(predictions);
    return predictions;
  });
}

ShapBatch::ShapBatch(const ModelInputs& model_inputs, bool with_interactions)
    : inputs(model_inputs) {
  const Matrix rows = Matrix::from_columns(inputs.transformed);
  outputs = (with_interactions ? pipeline::explain_interactions : pipeline::explain)(
      inputs.model, rows, inputs.times);
  if (inputs.model.class_names.empty())
    unclamped = inputs.model.predict(rows, inputs.times).predicted;
}

double ShapBatch::get_clamp_offset(std::size_t i) const {
  return unclamped.empty()
             ? 0
             : inputs.model.postprocessor.interval.clamp_to_bounds(unclamped[i]) - unclamped[i];
}

}  // namespace thalweg::inference
