#include "document/ranking_chart.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"

namespace thalweg::document {

std::vector<Chart::Panel> make_ranking_panels(std::string title, std::string axis,
                                              std::vector<LabeledScore> points) {
  std::erase_if(points, [](const LabeledScore& point) { return !std::isfinite(point.score); });
  if (points.empty()) return {};
  std::ranges::stable_sort(points, {}, &LabeledScore::score);
  Chart::Panel panel{.title = std::move(title),
                     .axis = std::move(axis),
                     .rows = map_to_vector(points, &LabeledScore::label),
                     .axis_floor = score_floor};
  for (const LabeledScore& point : points) panel.marks.push_back({panel.marks.size(), point.score});
  return {panel};
}

}  // namespace thalweg::document
