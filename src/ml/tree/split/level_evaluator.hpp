#pragma once

#include <memory>
#include <span>

#include "ml/tree/grow/row_partitioner.hpp"
#include "ml/tree/split/level_score.hpp"

namespace thalweg::ml {

// Tracks the leaf of each sampled row while an oblivious tree grows, and evaluates every candidate
// split of a feature.
class LevelEvaluator {
 public:
  virtual ~LevelEvaluator() = default;

  // `gradients` and `features` must stay alive until the tree is complete.
  virtual void begin_tree(const Gradients& gradients, std::span<const FeatureIndex> features) = 0;
  virtual void apply_split(FeatureIndex feature, Bin split_bin) = 0;
  // Sets `terms_by_bin[b]` to the cosine terms of the split after bin b, summed over all leaves.
  // The numerator may be -infinity if bin b has no sampled rows. Thread-safe.
  virtual void compute_terms(FeatureIndex feature, CosineTerms* terms_by_bin) const = 0;
  // Returns the approximate number of loop iterations in `compute_terms`.
  virtual std::size_t estimate_cost() const = 0;
};

std::unique_ptr<LevelEvaluator> make_sorted_level_evaluator(const BinnedFeatures& features,
                                                            LevelScoreParams score_params);
std::unique_ptr<LevelEvaluator> make_histogram_level_evaluator(const BinnedFeatures& features,
                                                               LevelScoreParams score_params);

}  // namespace thalweg::ml
