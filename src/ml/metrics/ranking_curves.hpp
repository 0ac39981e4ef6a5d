// Curves computed from a Ranking. They interpolate linearly across tied scores.
#pragma once

#include <cstddef>
#include <vector>

#include "ml/metrics/ranking_metrics.hpp"

namespace thalweg::ml {

struct Polyline {
  std::vector<double> x, y;
};

// Both curves keep about `max_count` points, including the endpoints and extremes. Both are empty
// unless the ranking has members and non-members.
// Returns the cumulative fraction of members against the cumulative fraction of samples.
Polyline compute_accuracy_profile(const Ranking& ranking, std::size_t max_count);
// Returns the running enrichment score against the cumulative sample count.
Polyline compute_running_scores(const Ranking& ranking, std::size_t max_count);

// Returns the fraction of members in each of at most `max_count` equal intervals of the ranking.
std::vector<double> compute_barcode(const Ranking& ranking, std::size_t max_count);

}  // namespace thalweg::ml
