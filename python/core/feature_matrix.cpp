#include "feature_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.hpp"
#include "features/preprocess/feature_encoder.hpp"
#include "platform/memory.hpp"

namespace thalweg::python {
namespace {

// A tile of this many rows of a row-major array stays in cache while each column is copied.
constexpr std::size_t tile_row_count = 128;

// Returns whether any copied value exceeds the largest magnitude that a model accepts.
template <class Number>
bool copy_strided(const char* source, std::ptrdiff_t stride, std::span<double> destination) {
  bool has_out_of_range_value = false;
  for (double& value : destination) {
    Number number;
    std::memcpy(&number, std::exchange(source, source + stride), sizeof number);
    has_out_of_range_value |= std::abs(value = number) > features::max_feature_magnitude;
  }
  return has_out_of_range_value;
}

}  // namespace

FeatureMatrix::FeatureMatrix(py::handle data) {
  if (!py::isinstance<py::list>(data)) {
    add_columns(py::reinterpret_borrow<py::array>(data), 2);
    return;
  }
  for (const py::handle column : data) add_columns(py::reinterpret_borrow<py::array>(column), 1);
}

void FeatureMatrix::add_columns(const py::array& array, int dimension_count) {
  const bool is_double = py::isinstance<py::array_t<double>>(array);
  if ((!is_double && !py::isinstance<py::array_t<float>>(array)) ||
      array.ndim() != dimension_count ||
      (!columns_.empty() && std::cmp_not_equal(array.shape(0), row_count_)))
    throw py::type_error("Equally long columns of floating-point numbers are needed.");
  row_count_ = array.shape(0);
  const char* first_byte = static_cast<const char*>(array.data());
  for (py::ssize_t i = 0; i < (dimension_count == 2 ? array.shape(1) : 1); ++i)
    columns_.push_back(
        {first_byte + i * array.strides(dimension_count - 1), array.strides(0), !is_double});
}

void FeatureMatrix::copy(std::size_t begin, std::size_t end,
                         std::span<double* const> destinations) const {
  for (std::size_t row = begin; row < end; row += tile_row_count) {
    for (std::size_t i = 0; i < column_count(); ++i) {
      const auto [first_byte, stride, is_float32] = columns_[i];
      const char* source = first_byte + static_cast<std::ptrdiff_t>(row) * stride;
      const std::span destination(destinations[i] + (row - begin),
                                  std::min(tile_row_count, end - row));
      if (!(is_float32 ? copy_strided<float> : copy_strided<double>)(source, stride, destination))
        continue;
      const auto out_of_range = std::ranges::find_if(destination, [](double value) {
        return std::abs(value) > features::max_feature_magnitude;
      });
      throw_input_error(
          "X[{}, {}]: {} is past the largest size that a model takes, {}. Correct it, or use a "
          "larger unit.",
          row + (out_of_range - destination.begin()), i, *out_of_range,
          features::max_feature_magnitude);
    }
  }
}

std::vector<std::vector<double>> FeatureMatrix::copy() const {
  std::vector<std::vector<double>> values(column_count());
  parallel_for_if_large(column_count(), row_count_ * column_count() / 4, [&](std::size_t i) {
    platform::reserve_with_huge_pages(values[i], row_count_);
    values[i].resize(row_count_);
  });
  parallel_for_blocks(row_count_, 64 * tile_row_count, [&](std::size_t begin, std::size_t end) {
    std::vector<double*> destinations(column_count());
    for (std::size_t i = 0; i < column_count(); ++i) destinations[i] = &values[i][begin];
    copy(begin, end, destinations);
  });
  return values;
}

}  // namespace thalweg::python
