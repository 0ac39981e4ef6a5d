#include "features/preprocess/temporal_feature_spec.hpp"

#include <algorithm>
#include <cmath>

namespace thalweg::features {
namespace {

// An offset can be the sum of a horizon and a lag, hence the factor of 2.
bool is_valid_duration(double seconds) {
  return seconds >= 0 && seconds <= 2 * max_duration && seconds == std::round(seconds);
}

}  // namespace

const std::vector<std::string> window_statistics{"mean", "least", "most", "sum"};

bool TemporalFeatureSpec::is_valid() const {
  const auto is_valid_spec = [&](const LagFeatureSpec& spec) {
    return spec.source.table_index <= joins.size() && is_valid_duration(spec.lag_seconds) &&
           spec.lag_seconds >= horizon && spec.tolerance >= 0 && is_valid_duration(spec.window) &&
           (spec.window == 0 ||
            (std::ranges::contains(window_statistics, spec.statistic) && !spec.source.is_category));
  };
  return is_valid_duration(horizon) && std::ranges::all_of(lag_features, is_valid_spec);
}

}  // namespace thalweg::features
