#include "inference/onnx/operators.hpp"

#include <algorithm>

#include "ml/predictors/ensemble.hpp"

namespace thalweg::inference::onnx {

Tensor op(std::string_view name, const std::vector<Tensor>& arguments,
          const std::vector<Attribute>& attributes) {
  const auto graph_argument = std::ranges::find_if(
      arguments, [](const Tensor& argument) { return argument.graph != nullptr; });
  return graph_argument->graph->add_operator(name, arguments, attributes);
}

Tensor operator+(const Tensor& a, const Tensor& b) { return op("Add", {a, b}); }
Tensor operator-(const Tensor& a, const Tensor& b) { return op("Sub", {a, b}); }
Tensor operator*(const Tensor& a, const Tensor& b) { return op("Mul", {a, b}); }
Tensor operator/(const Tensor& a, const Tensor& b) { return op("Div", {a, b}); }
Tensor operator<(const Tensor& a, const Tensor& b) { return op("Less", {a, b}); }
Tensor operator>(const Tensor& a, const Tensor& b) { return op("Greater", {a, b}); }
Tensor operator>=(const Tensor& a, const Tensor& b) { return op("GreaterOrEqual", {a, b}); }
Tensor operator&&(const Tensor& a, const Tensor& b) { return op("And", {a, b}); }
Tensor operator||(const Tensor& a, const Tensor& b) { return op("Or", {a, b}); }

Tensor where(const Tensor& condition, const Tensor& if_true, const Tensor& if_false) {
  return op("Where", {condition, if_true, if_false});
}

Tensor is_nan(const Tensor& x) { return op("IsNaN", {x}); }
Tensor cast(const Tensor& x, DataType type) {
  return op("Cast", {x}, {{"to", static_cast<int>(type)}});
}
Tensor minimum(const Tensor& a, const Tensor& b) { return where(b < a, b, a); }
Tensor maximum(const Tensor& a, const Tensor& b) { return where(a < b, b, a); }

Tensor bounded_exp(const Tensor& power) {
  return op("Exp", {minimum(power, std::log(ml::bounded_exp(HUGE_VAL)))});
}

Tensor make_int64_constant(const Tensor& graph_tensor, const Integers& list) {
  return graph_tensor.graph->add_constant(Constant(list));
}

Tensor reshape(const Tensor& x, const Integers& shape) {
  return op("Reshape", {x, make_int64_constant(x, shape)});
}

Tensor select_column(const Tensor& x, std::size_t index) {
  return op("Gather", {x, make_int64_constant(x, {static_cast<std::int64_t>(index)})},
            {{"axis", 1}});
}

Tensor concat_columns(const std::vector<Tensor>& columns) {
  return op("Concat", columns, {{"axis", 1}});
}

Tensor sum_per_row(const Tensor& x) { return op("ReduceSum", {x, make_int64_constant(x, {1})}); }

Tensor any_per_row(const Tensor& mask) { return sum_per_row(cast(mask, DataType::float64)) > 0; }

Tensor gather_constant(const Constant& list, const Tensor& indices) {
  return op("Gather", {indices.graph->add_constant(list), cast(indices, DataType::int64)});
}

Tensor gather_by_category(const std::vector<double>& list, const Tensor& categories) {
  const double last = list.size() - 1;
  return gather_constant(Constant(list),
                         where(categories >= 0 && categories < last, categories, last));
}

Tensor sort_per_row(const Tensor& x, std::size_t count) {
  return op("TopK", {x, make_int64_constant(x, {static_cast<std::int64_t>(count)})},
            {{"largest", std::int64_t{0}}});
}

}  // namespace thalweg::inference::onnx
