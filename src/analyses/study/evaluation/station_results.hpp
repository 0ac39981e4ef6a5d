#pragma once

#include <string_view>
#include <vector>

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns the value of PartitionAssessment::stations.
std::vector<StationResult> compute_station_results(const Analysis& analysis,
                                                   std::string_view partition);

StationSummary summarize_stations(const std::vector<StationResult>& stations);

}  // namespace thalweg::study
