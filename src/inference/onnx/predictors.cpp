#include "base/sequence.hpp"
#include "inference/onnx/stages.hpp"

namespace thalweg::inference::onnx {
namespace {

Tensor predict_linear(const ml::LinearModel& linear, const FeatureTensors& rows) {
  return concat_columns(map_to_vector(linear.outputs, [&](const ml::LinearOutput& output) {
    Tensor total = output.intercept;
    for (std::size_t i = 0; i < output.terms.size(); ++i)
      total = total + evaluate_term(output.terms[i], rows.columns[i]);
    return total;
  }));
}

Tensor predict_kernel(const ml::KernelModel& model, const FeatureTensors& rows) {
  const auto& [kernel, vectors, coefficients, intercept] = model.machine;
  if (coefficients.empty() || vectors.empty()) {
    const double constant = model.machine.predict({1, {}}).front();
    return where(is_nan(rows.columns[0]), constant, constant);
  }
  std::vector<Tensor> terms;
  for (std::size_t i = 0; i < model.basis.size(); ++i) {
    for (const ml::LinearTerm& term : model.basis[i])
      terms.push_back(evaluate_term(term, rows.columns[i]));
  }
  std::vector<double> by_feature, squared_norms(coefficients.size());
  for (const std::vector<double>& feature : vectors) {
    by_feature.append_range(feature);
    for (std::size_t i = 0; i < squared_norms.size(); ++i)
      squared_norms[i] += feature[i] * feature[i];
  }
  Graph& graph = *rows.matrix.graph;
  const std::int64_t vector_count = coefficients.size();
  const Tensor x = concat_columns(terms);
  const Tensor dot_products = op(
      "MatMul", {x, graph.add_constant(Constant(by_feature, {std::ssize(vectors), vector_count}))});
  const Tensor kernel_values =
      kernel.is_rbf()
          ? op("Exp", {(2 * dot_products - sum_per_row(x * x) -
                        graph.add_constant(Constant(squared_norms))) *
                       kernel.gamma})
          : op("Pow", {dot_products * kernel.gamma + kernel.offset, Tensor(kernel.degree)});
  return op("MatMul",
            {kernel_values, graph.add_constant(Constant(coefficients, {vector_count, 1}))}) +
         intercept;
}

RawPredictionTensors predict_fitted(const ml::LinearModel& linear, const FeatureTensors& rows) {
  return {predict_linear(linear, rows)};
}

RawPredictionTensors predict_fitted(const ml::KernelModel& kernel, const FeatureTensors& rows) {
  return {predict_kernel(kernel, rows)};
}

RawPredictionTensors predict_fitted(const ml::Ensemble& ensemble, const FeatureTensors& rows) {
  if (!ensemble.has_distribution()) return {predict_trees(ensemble, rows)};
  const DistributionTensors distribution = predict_distribution(ensemble, rows);
  const auto& [location, log_scale, is_log_normal] = distribution;
  return {
      .values = is_log_normal ? bounded_exp(location + bounded_exp(2 * log_scale) / 2) : location,
      .distribution = distribution};
}

RawPredictionTensors predict_fitted(const ml::Blend& blend, const FeatureTensors& rows) {
  RawPredictionTensors raw{where(is_nan(rows.columns[0]), 0, 0)};
  std::vector<Tensor> member_predictions;
  const Tensor zero = raw.values;
  for (const ml::Blend::Member& member : blend.members) {
    Tensor value = zero;
    if (member.has_linear()) value = value + predict_linear(member.linear, rows);
    if (member.has_kernel()) value = value + predict_kernel(member.kernel, rows);
    if (member.has_trees()) value = value + predict_trees(member.trees, rows);
    raw.values = raw.values + member.weight * value;
    if (member.has_trees() || member.has_kernel()) member_predictions.push_back(value);
  }
  if (member_predictions.size() < 2) return raw;
  const Tensor values = concat_columns(member_predictions);
  const Tensor deviations = values - sum_per_row(values) / member_predictions.size();
  raw.ensemble_stddev =
      op("Sqrt", {sum_per_row(deviations * deviations) / member_predictions.size()});
  return raw;
}

}  // namespace

Tensor evaluate_term(const ml::LinearTerm& term, const Tensor& x) {
  if (!term.category_effects.empty()) return gather_by_category(term.category_effects, x);
  const Tensor clamped = minimum(maximum(x, term.min_value), term.max_value);
  return where(is_nan(x), 0,
               term.slope * ((term.is_log ? op("Log", {clamped}) : clamped) - term.offset));
}

RawPredictionTensors predict_raw(const ml::Predictor& predictor, const FeatureTensors& rows) {
  return predictor.visit([&](const auto& fitted) { return predict_fitted(fitted, rows); });
}

}  // namespace thalweg::inference::onnx
