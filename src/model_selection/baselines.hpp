// Baseline predictions that need no model.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model_selection/splits/splitter.hpp"

namespace thalweg::model_selection {

using ValueGetter = std::function<std::vector<double>(std::span<const RowIndex>)>;
using StationGetter = std::function<std::size_t(RowIndex)>;

// Returns, for each holdout row, the training mean of its station, or the overall mean if the
// station has no training rows.
std::vector<double> predict_station_means(const ValueGetter& get_values, const RowSplit& rows,
                                          const StationGetter& get_station);

// Returns, for each holdout row, its station's latest result in `history` that is earlier by at
// least `lead_seconds`. Simultaneous results are averaged. Falls back to the station mean.
std::vector<double> predict_persistence(const ValueGetter& get_values, const RowSplit& rows,
                                        std::span<const RowIndex> history,
                                        const StationGetter& get_station,
                                        std::span<const double> times, double lead_seconds = 0);

}  // namespace thalweg::model_selection
