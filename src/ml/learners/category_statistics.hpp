#pragma once

#include <deque>
#include <span>
#include <vector>

#include "ml/learners/learner.hpp"

namespace thalweg::ml {

// Encodes categorical features as numeric columns for oblivious trees, and converts the resulting
// splits back to category sets. Features with at most `max_one_hot_size` categories are one-hot
// encoded. The others get an ordered target statistic: the mean target of the row's category over
// the preceding rows in `order`, which excludes the row's own target.
class CategoryStatistics {
 public:
  CategoryStatistics(const TrainingSet& data, std::span<const RowIndex> order,
                     std::size_t max_one_hot_size);

  std::span<const TrainingColumn* const> columns() const { return columns_; }
  // Rewrites `tree`, grown on `columns()`, to split on the original features.
  void restore_original_features(Tree& tree) const;

 private:
  struct FeatureOrigin {
    std::uint32_t feature;
    // The encoded value of each category at prediction time, then that of a missing value. Empty
    // for a numeric feature.
    std::vector<double> category_values;
  };

  void add_column(FeatureOrigin origin, std::vector<double> values);
  void add_indicators(std::uint32_t feature, const TrainingColumn& column);
  void add_target_statistic(std::uint32_t feature, const TrainingSet& data,
                            std::span<const RowIndex> order);

  std::deque<TrainingColumn> encoded_columns_;
  std::vector<const TrainingColumn*> columns_;
  std::vector<FeatureOrigin> origins_;
};

}  // namespace thalweg::ml
