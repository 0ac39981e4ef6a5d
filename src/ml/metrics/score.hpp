#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "base/measurement.hpp"

namespace thalweg::ml {

// Metrics: rmse mae mse r r2 nse kge pbias cvrmse coverage interval_score.
struct Score {
  std::string partition, metric;
  double value;
  std::string decision;  // The decision rule's name; empty for the study's own rule.
};

// Returns the value of the matching score, or NaN if there is none.
inline double get_score_value(std::span<const Score> scores, std::string_view partition,
                              std::string_view metric, std::string_view decision = {}) {
  const auto match = std::ranges::find_if(scores, [&](const Score& score) {
    return score.metric == metric && score.partition == partition && score.decision == decision;
  });
  return match == scores.end() ? missing_value : match->value;
}

}  // namespace thalweg::ml
