#include "ml/predictors/blend.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {

std::vector<double> Blend::Member::predict(const Matrix& features) const {
  std::vector<double> totals(features.row_count);
  const auto add_component = [&](const auto& component) {
    std::ranges::transform(totals, component.predict(features), totals.begin(), std::plus());
  };
  if (has_linear()) add_component(linear);
  if (has_kernel()) add_component(kernel);
  if (has_trees()) add_component(trees);
  return totals;
}

std::vector<double> Blend::predict(const Matrix& features,
                                   std::vector<double>* ensemble_stddevs) const {
  const auto member_predictions =
      map_to_vector(members, [&](const Member& member) { return member.predict(features); });
  // A purely linear member is the offset that the others were fitted on, so it is excluded from the
  // standard deviation.
  const auto nonlinear_members = filter_to_vector(make_indices(members.size()), [&](std::size_t i) {
    return members[i].has_trees() || members[i].has_kernel();
  });
  std::vector<double> means(features.row_count), row_predictions(members.size());
  for (std::size_t row = 0; row < features.row_count; ++row) {
    for (std::size_t i = 0; i < members.size(); ++i)
      means[row] += members[i].weight * (row_predictions[i] = member_predictions[i][row]);
    if (ensemble_stddevs != nullptr && nonlinear_members.size() > 1)
      ensemble_stddevs->push_back(
          std::sqrt(stats::Moments::compute(gather(row_predictions, nonlinear_members))
                        .sum_squared_deviations /
                    nonlinear_members.size()));
  }
  return means;
}

bool Blend::is_valid(std::size_t feature_count, std::size_t class_count) const {
  return get_task_type(class_count) == TaskType::regression && !members.empty() &&
         std::ranges::all_of(members, [&](const Member& member) {
           return (!member.has_linear() || member.linear.is_valid(feature_count, class_count)) &&
                  (!member.has_kernel() || member.kernel.is_valid(feature_count, class_count)) &&
                  (!member.has_trees() || (member.trees.is_valid(feature_count, class_count) &&
                                           member.trees.is_additive()));
         });
}

}  // namespace thalweg::ml
