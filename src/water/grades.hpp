#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace thalweg::water {

// Named intervals of a numeric value, in ascending order.
struct GradeScale {
  std::vector<double> thresholds;
  std::vector<std::string> names;
  bool is_lower_bound_inclusive = false;  // If set, a value on a threshold gets the higher grade.

  std::size_t get_grade_index(double value) const {
    const auto equal_thresholds = std::ranges::equal_range(thresholds, value);
    return (is_lower_bound_inclusive ? equal_thresholds.end() : equal_thresholds.begin()) -
           thresholds.begin();
  }
};

// Returns the grades of the water quality index `name`, or nullopt if it is unknown. The geometric5
// thresholds are defined by Thalweg.
inline std::optional<GradeScale> find_grade_scale(std::string_view name) {
  if (name == "ccme")
    return GradeScale{{45, 65, 80, 95}, {"Poor", "Marginal", "Fair", "Good", "Excellent"}, true};
  if (name == "iqa")
    return GradeScale{{19, 36, 51, 79}, {"Very poor", "Poor", "Fair", "Good", "Excellent"}};
  if (name == "geometric5")
    return GradeScale{{50, 70, 90}, {"Poor", "Moderate", "Good", "Excellent"}};
  return {};
}

}  // namespace thalweg::water
