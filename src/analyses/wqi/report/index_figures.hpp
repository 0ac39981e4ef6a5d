// Builds the figures of a water quality index, with data that matches the types in
// web/src/figures/index_figures.ts. A figure without data has no panels.
#pragma once

#include "analyses/wqi/report/summaries.hpp"
#include "document/document.hpp"

namespace thalweg::wqi {

struct IndexFigures {
  const IndexTable& index;
  const WqiSummary& overall;
  std::span<const WqiSummary> stations;  // Sorted worst first.

  document::Figure make_time_series() const;
  document::Figure make_station_comparison() const;
  document::Figure make_component_heat_map() const;
  document::Figure make_limiting_parameter_chart() const;
};

// Returns the station's name, or a placeholder if it has none.
std::string format_station_title(const WqiSummary& station, std::size_t station_count);

}  // namespace thalweg::wqi
