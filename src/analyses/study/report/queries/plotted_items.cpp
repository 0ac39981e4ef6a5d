#include "analyses/study/report/queries/plotted_items.hpp"

#include <algorithm>

#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {

std::vector<const Trial*> list_plotted_trials(const Analysis& analysis) {
  return filter_to_vector(list_best_trials(analysis),
                          [](const Trial* trial) { return trial->input_set > 0; });
}

std::vector<std::size_t> list_plotted_classes(const Analysis& analysis) {
  constexpr std::size_t max_plotted_classes = 6;
  std::vector<std::size_t> class_indices;
  class_indices.append_range(
      make_indices(std::min(analysis.classes.names.size(), max_plotted_classes)));
  if (analysis.classes.positive_class >= max_plotted_classes)
    class_indices.back() = analysis.classes.positive_class;
  return class_indices;
}

}  // namespace thalweg::study
