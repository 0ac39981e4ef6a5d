#pragma once

#include <string>
#include <vector>

#include "document/chart.hpp"

namespace thalweg::document {

// NSE and skill are unbounded below, so they are clipped here to keep one outlier from compressing
// the axis.
constexpr double score_floor = -1;

struct LabeledScore {
  std::string label;
  double score;
};

// Returns one panel of the finite scores in ascending order, or no panel if none is finite.
std::vector<Chart::Panel> make_ranking_panels(std::string title, std::string axis,
                                              std::vector<LabeledScore> points);

}  // namespace thalweg::document
