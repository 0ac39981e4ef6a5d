#pragma once

#include <cstddef>
#include <vector>

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns the trials of list_best_trials that have inputs. The model picker offers these.
std::vector<const Trial*> list_plotted_trials(const Analysis& analysis);
// Returns the ascending indices of up to six classes to plot, always including the positive class.
std::vector<std::size_t> list_plotted_classes(const Analysis& analysis);

}  // namespace thalweg::study
