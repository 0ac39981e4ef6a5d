// The score of a split that is applied to every leaf of an oblivious tree.
//
// A child with gradient sum G and hessian sum W would take the Newton step v = G / (W + l2). The
// cosine between these steps and the gradients is sum(v G) / sqrt(sum(v^2 W)), up to a constant
// factor.
#pragma once

#include <cstddef>
#include <vector>

#include "ml/tree/split/cumulative_histogram.hpp"

namespace thalweg::ml {

struct LevelScoreParams {
  double l2 = 3;
  // Ordered boosting: outputs come in pairs, and steps estimated from the first are evaluated on
  // the second.
  bool is_ordered = false;

  std::size_t outputs_per_step() const { return is_ordered ? 2 : 1; }
};

// The contribution of a set of leaves to the cosine: `gradient` holds sum(v G), the numerator, and
// `hessian` holds sum(v^2 W).
using CosineTerms = GradientPair;

// Grows `buffer` to at least `count + simd_padding` items, and returns its data.
inline GradientPair* ensure_padded_size(std::vector<GradientPair>& buffer, std::size_t count) {
  if (buffer.size() < count + simd_padding) buffer.resize(count + simd_padding);
  return buffer.data();
}

// For each candidate split, the sums of the left child and of the whole leaf.
struct CandidateSums {
  const GradientPair *left, *total;
  bool is_single_leaf = false;  // If true, `total` points to a single pair.
};

// Computes the terms of `candidate_count` splits. Adds them to `terms` if `accumulate` is true, and
// otherwise overwrites `terms`.
void compute_cosine_terms(CandidateSums estimation, CandidateSums evaluation,
                          std::size_t candidate_count, double l2, bool accumulate,
                          CosineTerms* terms);

struct ScoredBin {
  double score;
  Bin split_bin;
};

// Returns the bin in [`first`, `end`) that maximizes score + `noise_stddev * deviates[bin]`. The
// returned score excludes the noise.
ScoredBin find_best_cosine_split(const CosineTerms* terms, Bin first, Bin end, double noise_stddev,
                                 const double* deviates);

}  // namespace thalweg::ml
