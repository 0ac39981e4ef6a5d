// Synthetic numeric datasets for the tests of trees, learners and SHAP.
#pragma once

#include <cmath>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "base/matrix.hpp"
#include "base/random.hpp"
#include "ml/tree/binning/training_column.hpp"
#include "stats/statistics.hpp"

namespace thalweg {

struct TestDataset {
  std::vector<std::vector<double>> x;
  std::vector<double> y;
  std::vector<std::size_t> category_counts;  // One per feature, or empty if all are numeric.

  std::size_t class_count = 0;

  Matrix matrix() const { return Matrix::from_columns(x); }
};

// A dataset's features as TrainingColumn objects.
struct TrainingColumns {
  explicit TrainingColumns(const TestDataset& data) {
    for (std::size_t i = 0; i < data.x.size(); ++i) {
      features.push_back(&columns.emplace_back(
          data.x[i], data.category_counts.empty() ? 0 : data.category_counts[i]));
    }
  }

  std::deque<ml::TrainingColumn> columns;
  std::vector<const ml::TrainingColumn*> features;
};

// Returns `data` with the target binned by quantile, each class half as frequent as the previous
// one.
inline TestDataset discretize_target(TestDataset data, std::size_t class_count) {
  const std::vector<double> rank = stats::compute_ranks(data.y);
  for (std::size_t row = 0; class_count > 0 && row < rank.size(); ++row) {
    data.y[row] = std::min<double>(std::floor(std::log2(rank.size() / (rank.size() - rank[row]))),
                                   class_count - 1);
  }
  data.class_count = class_count;
  return data;
}

// Returns skewed features with ties and missing values, and a positive target. The last feature is
// categorical.
inline TestDataset make_edge_case_dataset(std::size_t row_count, std::size_t feature_count,
                                          std::uint64_t seed) {
  Random random(seed);
  TestDataset data{.x = std::vector<std::vector<double>>(feature_count),
                   .category_counts = std::vector<std::size_t>(feature_count)};
  data.category_counts.back() = 11;
  for (std::size_t row = 0; row < row_count; ++row) {
    double target = 10 + random.uniform();
    for (std::size_t feature = 0; feature < feature_count; ++feature) {
      const double value = feature + 1 == feature_count
                               ? random.uniform_int(11)
                               : std::round(8 * std::exp(random.normal() / 2)) / 4;
      target += std::sin(value * (feature + 1)) * target / 15;
      data.x[feature].push_back(feature % 2 == 1 && random.uniform() < 0.15 ? missing_value
                                                                            : value);
    }
    data.y.push_back(target);
  }
  return data;
}

}  // namespace thalweg
