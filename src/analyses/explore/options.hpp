#pragma once

#include <string>
#include <vector>

#include "base/names/option.hpp"
#include "dataset/options.hpp"

namespace thalweg::explore {

struct ExploreOptions : dataset::DatasetOptions {
  std::vector<std::string> inputs, ignore, pairs, colour_by;
  int neighbour_count = 15;
  double outlier_fraction = 0.05;
  int seed = 0;
};

std::vector<Option> get_options(ExploreOptions& options);

}  // namespace thalweg::explore
