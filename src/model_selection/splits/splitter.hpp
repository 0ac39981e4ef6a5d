// Every kind of split orders the rows and then cuts that order. The order is by time, by file
// position, random, stratified by the target, or by shuffled groups. No cut separates rows of the
// same time, group or sample. Inner folds use the same ordering, so they are consistent with the
// outer split.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "model_selection/splits/split_rule.hpp"
#include "table/column.hpp"

namespace thalweg::model_selection {

inline constexpr std::size_t max_class_count = 20;

struct RowSplit {
  std::vector<RowIndex> train, holdout;  // Both preserve the order of the input rows.
};

class Splitter {
 public:
  // `get_key` returns a row's time, position, target or group index, depending on `kind`. A time
  // split excludes from training the rows later than `lead_seconds` before the first holdout row.
  // `replicates` maps each table row to the first row of its sample, or is empty.
  Splitter(SplitRule::Kind kind, std::function<double(RowIndex)> get_key, Random random,
           double lead_seconds = 0, std::span<const RowIndex> replicates = {})
      : kind_(kind),
        key_function_(std::move(get_key)),
        random_(random),
        lead_seconds_(lead_seconds),
        replicates_(replicates) {}

  SplitRule::Kind kind() const { return kind_; }
  // Returns whether the holdout rows come after the training rows.
  bool is_sequential() const {
    return kind_ == SplitRule::Kind::time || kind_ == SplitRule::Kind::order;
  }
  double get_key(RowIndex row) const { return key_function_(row); }

  RowSplit split(std::span<const RowIndex> rows, double train_fraction) const;
  // Returns `fold_count` folds, or fewer if there are too few distinct times or groups. In a
  // sequential split, each fold trains only on rows before its holdout rows.
  std::vector<RowSplit> make_folds(std::span<const RowIndex> rows, std::size_t fold_count) const;
  // Returns a permutation of the indices of `rows` in which every suffix is a valid holdout set.
  std::vector<RowIndex> order_rows(std::span<const RowIndex> rows) const;

 private:
  std::vector<double> draw_stratified_positions(std::span<const RowIndex> rows,
                                                Random random) const;
  std::vector<double> draw_positions(std::span<const RowIndex> rows, Random random) const;
  // Rows with the same sampling unit are never separated by a cut.
  double get_sampling_unit(RowIndex row) const;
  std::size_t find_nearest_boundary(std::span<const RowIndex> rows, std::span<const RowIndex> order,
                                    std::size_t position) const;
  RowSplit purge_training_rows(RowSplit split) const;

  SplitRule::Kind kind_;
  std::function<double(RowIndex)> key_function_;
  Random random_;
  double lead_seconds_;
  std::span<const RowIndex> replicates_;
};

}  // namespace thalweg::model_selection
