#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "ml/tree/grow/column_sampler.hpp"
#include "ml/tree/split/level_evaluator.hpp"
#include "ml/tree/tree.hpp"

namespace thalweg::ml {

struct ObliviousTreeParams {
  int depth = 6;
  LevelScoreParams score_params;
  double feature_fraction_per_level = 1;
};

// Grows oblivious trees: all nodes of a level share one split. Features are numeric, and missing
// values go left. Bit i of a leaf's index is set if its rows went right at level i.
class ObliviousGrower {
 public:
  ObliviousGrower(const BinnedFeatures& features, const ObliviousTreeParams& params, Random random);

  // Chooses the split of each level, adding normal noise with `noise_stddev` to every score.
  void grow(Gradients& gradients, double noise_stddev);

  std::size_t leaf_count() const { return std::size_t{1} << levels_.size(); }
  std::span<const std::uint16_t> leaf_indices() const { return leaf_indices_; }

  // Returns the last grown tree with these leaf `values` and `covers`. The values of a leaf with
  // zero cover must be 0.
  Tree build_tree(std::span<const double> values, std::span<const double> covers) const;

 private:
  struct Level {
    FeatureIndex feature;
    Bin split_bin;
    double score;
  };

  std::optional<Level> choose_level(double noise_stddev);
  Level score_feature(FeatureIndex feature, double noise_stddev, const double* deviates) const;
  void route_rows(std::size_t level);
  std::optional<std::size_t> find_redundant_level(std::size_t row_count);
  bool remove_redundant_level();

  const BinnedFeatures& features_;
  const ObliviousTreeParams params_;
  const std::unique_ptr<LevelEvaluator> evaluator_;
  ColumnSampler sampler_;
  Random random_;
  // Precomputed normal deviates. Generating one per candidate split would cost more than scoring
  // it, so each feature reads consecutive deviates from a random offset.
  std::vector<double> deviates_;
  std::vector<Level> levels_, candidates_;

  std::vector<std::uint16_t> leaf_indices_;
  std::vector<std::uint8_t> is_occupied_;
};

}  // namespace thalweg::ml
