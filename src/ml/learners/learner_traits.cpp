#include "ml/learners/learner_traits.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace thalweg::ml {

std::string LearnerTraits::get_unsupported_reason(TaskSize task_size, bool is_requested) const {
  if (task_size.task_type() == TaskType::classification && !supports_classification)
    return "it predicts numbers, not classes";
  const SizeLimits& limits = size_limits[task_size.task_type()];
  if (task_size.row_count > limits.max_rows)
    return fmt::format("it takes at most {} training rows", limits.max_rows);
  if (is_requested || (task_size.row_count <= limits.max_default_rows &&
                       task_size.feature_count <= limits.max_default_features))
    return {};
  std::vector<std::string> sizes;
  if (limits.max_default_rows != SizeLimits::unlimited)
    sizes.push_back(fmt::format("{} training samples", limits.max_default_rows));
  if (limits.max_default_features != SizeLimits::unlimited)
    sizes.push_back(fmt::format("{} inputs", limits.max_default_features));
  return "it is slow past " + join(sizes, " or ");
}

}  // namespace thalweg::ml
