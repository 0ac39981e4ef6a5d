#pragma once

#include <pybind11/numpy.h>

#include <vector>

#include "bindings.hpp"

namespace thalweg::python {

// A view of float32 or float64 NumPy arrays with any strides. The arrays must outlive it.
class FeatureMatrix {
 public:
  // `data` is a 2-D array with one row per sample, or a list of 1-D columns.
  explicit FeatureMatrix(py::handle data);

  std::size_t row_count() const { return row_count_; }
  std::size_t column_count() const { return columns_.size(); }

  // Copies rows [`begin`, `end`) of column i to `destinations[i]`. Throws InputError if a value is
  // too large for a model.
  void copy(std::size_t begin, std::size_t end, std::span<double* const> destinations) const;
  // Returns all rows, as one vector per column.
  std::vector<std::vector<double>> copy() const;

 private:
  struct StridedColumn {
    const char* first_byte;
    std::ptrdiff_t stride;
    bool is_float32;
  };

  void add_columns(const py::array& array, int dimension_count);

  std::size_t row_count_ = 0;
  std::vector<StridedColumn> columns_;
};

}  // namespace thalweg::python
