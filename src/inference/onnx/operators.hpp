// ONNX operators as C++ functions. At least one argument of each call must belong to a graph.
#pragma once

#include "inference/onnx/graph.hpp"

namespace thalweg::inference::onnx {

Tensor op(std::string_view name, const std::vector<Tensor>& arguments,
          const std::vector<Attribute>& attributes = {});

Tensor operator+(const Tensor& a, const Tensor& b);
Tensor operator-(const Tensor& a, const Tensor& b);
Tensor operator*(const Tensor& a, const Tensor& b);
Tensor operator/(const Tensor& a, const Tensor& b);
Tensor operator<(const Tensor& a, const Tensor& b);
Tensor operator>(const Tensor& a, const Tensor& b);
Tensor operator>=(const Tensor& a, const Tensor& b);
Tensor operator&&(const Tensor& a, const Tensor& b);
Tensor operator||(const Tensor& a, const Tensor& b);

Tensor where(const Tensor& condition, const Tensor& if_true, const Tensor& if_false);
Tensor is_nan(const Tensor& x);
Tensor cast(const Tensor& x, DataType type);
// Like std::min and std::max, these return `a` if either argument is NaN.
Tensor minimum(const Tensor& a, const Tensor& b);
Tensor maximum(const Tensor& a, const Tensor& b);
Tensor bounded_exp(const Tensor& power);

Tensor make_int64_constant(const Tensor& graph_tensor, const Integers& list);
Tensor reshape(const Tensor& x, const Integers& shape);
Tensor select_column(const Tensor& x, std::size_t index);
Tensor concat_columns(const std::vector<Tensor>& columns);
Tensor sum_per_row(const Tensor& x);
Tensor any_per_row(const Tensor& mask);
// Returns the items of `list` at `indices`, which must be whole numbers.
Tensor gather_constant(const Constant& list, const Tensor& indices);
// Returns the items of `list` at `categories`. NaN or an out-of-range index selects the last item.
Tensor gather_by_category(const std::vector<double>& list, const Tensor& categories);
// Returns each row's `count` values in ascending order.
Tensor sort_per_row(const Tensor& x, std::size_t count);
// Returns the original indices of the values in `ascending`, a result of `sort_per_row`.
inline Tensor get_sort_indices(const Tensor& ascending) {
  return Graph::get_second_output(ascending);
}

}  // namespace thalweg::inference::onnx
