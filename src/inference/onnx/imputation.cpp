#include "base/sequence.hpp"
#include "inference/onnx/stages.hpp"

namespace thalweg::inference::onnx {
namespace {

// For each row, solves the precision matrix's block of that row's missing inputs for the same
// entries of `right_side`; the other entries of the result are 0. ONNX has no linear solver, so
// this is the conjugate gradient method, with iterations to spare for rounding.
Tensor solve_missing_block(const Tensor& precision, const Tensor& is_missing,
                           const Tensor& right_side, std::size_t input_count) {
  const auto divide = [](const Tensor& numerator, const Tensor& denominator) {
    return where(denominator > 1e-200, numerator / denominator, 0);
  };
  Tensor residual = where(is_missing, right_side, 0), direction = residual, solution = 0 * residual;
  Tensor residual_norm_squared = sum_per_row(residual * residual);
  for (std::size_t iteration = 0; iteration < 2 * input_count; ++iteration) {
    const Tensor product = where(is_missing, op("MatMul", {direction, precision}), 0);
    const Tensor step = divide(residual_norm_squared, sum_per_row(direction * product));
    solution = solution + step * direction;
    residual = residual - step * product;
    const Tensor previous_norm_squared =
        std::exchange(residual_norm_squared, sum_per_row(residual * residual));
    direction = residual + divide(residual_norm_squared, previous_norm_squared) * direction;
  }
  return solution;
}

}  // namespace

ImputedTensors impute(const ml::Imputer& imputer, FeatureTensors rows) {
  if (imputer.features.empty()) return {std::move(rows)};
  Graph& graph = *rows.matrix.graph;
  const std::int64_t input_count = std::ssize(imputer.features);
  std::vector<double> entries;
  for (const std::vector<double>& row : imputer.precision) entries.append_range(row);
  const Tensor precision = graph.add_constant(Constant(entries, {input_count, input_count}));
  const Tensor is_missing = is_nan(concat_columns(gather(rows.columns, imputer.features)));
  const Tensor standardized =
      concat_columns(map_to_vector(make_indices(input_count), [&](std::size_t i) {
        return evaluate_term(imputer.terms[i], rows.columns[imputer.features[i]]);
      }));
  const Tensor means = solve_missing_block(
      precision, is_missing, 0 - op("MatMul", {standardized, precision}), input_count);
  for (const std::size_t i : make_indices(input_count)) {
    const ml::LinearTerm& term = imputer.terms[i];
    const Tensor value = select_column(means, i) / term.slope + term.offset;
    Tensor& input = rows.columns[imputer.features[i]];
    input = where(
        is_nan(input),
        minimum(maximum(term.is_log ? op("Exp", {value}) : value, term.min_value), term.max_value),
        input);
  }
  rows.matrix = concat_columns(rows.columns);
  const Tensor slopes = graph.add_constant(Constant(imputer.sensitivities));
  const Tensor variance =
      sum_per_row(solve_missing_block(precision, is_missing, slopes, input_count) * slopes);
  return {std::move(rows), op("Sqrt", {1 + variance})};
}

}  // namespace thalweg::inference::onnx
