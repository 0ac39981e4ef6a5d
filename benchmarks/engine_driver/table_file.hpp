// The binary table format of benchmarks/support/tables.py, all doubles: the counts of rows,
// training rows, features and classes; each feature's category count; the feature columns; the
// target.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "ml/learners/learner.hpp"

namespace thalweg {

struct TableFile {
  explicit TableFile(const std::string& path);

  // Returns a view of `count` rows starting at `first`.
  Matrix get_rows(std::size_t first, std::size_t count) const;

  std::size_t training_row_count = 0, class_count = 0;
  std::vector<double> category_counts, target;
  std::vector<std::vector<double>> features;
};

// The training rows, with no cached sorting or binning.
struct UnbinnedTrainingSet {
  explicit UnbinnedTrainingSet(const TableFile& table);
  UnbinnedTrainingSet(const UnbinnedTrainingSet&) = delete;
  UnbinnedTrainingSet& operator=(const UnbinnedTrainingSet&) = delete;

  std::deque<ml::TrainingColumn> columns;
  ml::TrainingSet training_set;
};

}  // namespace thalweg
