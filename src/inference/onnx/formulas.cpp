#include <numbers>
#include <numeric>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "features/preprocess/formula.hpp"
#include "inference/onnx/stages.hpp"
#include "water/oxygen.hpp"

namespace thalweg::inference::onnx {
namespace {

using Tensors = std::vector<Tensor>;

const std::map<std::string, std::string_view> arithmetic_operators{
    {"+", "Add"},   {"-", "Sub"},      {"*", "Mul"},  {"/", "Div"},
    {"^", "Pow"},   {"negate", "Neg"}, {"ln", "Log"}, {"sqrt", "Sqrt"},
    {"exp", "Exp"}, {"abs", "Abs"},    {"sin", "Sin"}};
const std::map<std::string, std::string_view> comparison_operators{{"<", "Less"},
                                                                   {">", "Greater"},
                                                                   {"<=", "LessOrEqual"},
                                                                   {">=", "GreaterOrEqual"},
                                                                   {"==", "Equal"}};

Tensor is_true(const Tensor& x) { return op("Not", {op("Equal", {x, 0})}); }

// From 1901 to 2099 the calendar repeats every four years, so `function` is evaluated by a
// four-year lookup table. A time outside that range gives NaN.
Tensor apply_date_function(const std::string& function, const Tensor& seconds) {
  constexpr double seconds_per_day = 86'400, cycle_days = 4 * 365 + 1, first_day = -25'202,
                   end_day = 47'482;
  const std::vector<double> times = map_to_vector(
      make_indices(cycle_days), [&](double day) { return (first_day + day) * seconds_per_day; });
  std::vector<double> table = features::evaluate_formula(function + "(x0)", {&times, 1});
  table.push_back(missing_value);
  const Tensor days = seconds / seconds_per_day;
  const Tensor day_in_cycle = op("Mod", {days - first_day, cycle_days}, {{"fmod", 1}});
  return gather_by_category(table, where(days < end_day, day_in_cycle, missing_value));
}

std::optional<Tensor> apply_function(const std::string& name, const Tensors& x) {
  const auto reduce_arguments = [&](auto reducer) {
    return std::accumulate(x.begin() + 1, x.end(), x[0], reducer);
  };
  if (arithmetic_operators.contains(name)) return op(arithmetic_operators.at(name), x);
  if (comparison_operators.contains(name))
    return cast(op(comparison_operators.at(name), x), DataType::float64);
  if (name == "!=") return 1 - cast(op("Equal", x), DataType::float64);
  if (name == "&&") return cast(is_true(x[0]) && is_true(x[1]), DataType::float64);
  if (name == "||") return cast(is_true(x[0]) || is_true(x[1]), DataType::float64);
  if (name == "?") return where(is_true(x[0]), x[1], x[2]);
  // Few runtimes implement Cos for doubles.
  if (name == "cos") return op("Sin", {x[0] + std::numbers::pi / 2});
  if (name == "log10") return op("Log", x) / std::numbers::ln10;
  if (name == "min") return reduce_arguments(minimum);
  if (name == "max") return reduce_arguments(maximum);
  if (name == "first_known") return where(is_nan(x[0]), x[1], x[0]);
  if (name == "if_all_known")
    return reduce_arguments(
        [](const Tensor& a, const Tensor& b) { return where(is_nan(b), missing_value, a); });
  if (name == "month" || name == "day_of_year" || name == "season")
    return apply_date_function(name, x[0]);
  if (name == "deoxygenation_rate")
    return water::deoxygenation_rate_at_20_celsius *
           op("Pow", {water::deoxygenation_temperature_coefficient, x[0] - 20});
  return {};
}

}  // namespace

Tensor compute_formula(const features::FeatureEncoder& input, const std::vector<Tensor>& sources) {
  Graph& graph = *sources.front().graph;
  Tensors stack;
  for (const features::FormulaStep& step :
       features::convert_to_postfix(input.formula, sources.size())) {
    if (step.function.empty()) {
      stack.push_back(step.variable ? sources[*step.variable]
                                    : graph.add_constant(Constant(std::vector{step.number})));
      continue;
    }
    const std::optional<Tensor> result =
        apply_function(step.function, {stack.end() - step.argument_count, stack.end()});
    if (!result) {
      throw_input_error(
          "The input \"{}\" is derived with {}, which Thalweg cannot express in ONNX. Compute that "
          "column in your data, and study it again without --derive.",
          input.header, step.function);
    }
    stack.resize(stack.size() - step.argument_count);
    stack.push_back(*result);
  }
  const Tensor value = op("Expand", {stack.back(), op("Shape", {sources.front()})});
  return where(op("Abs", {value}) < HUGE_VAL, value, missing_value);
}

}  // namespace thalweg::inference::onnx
