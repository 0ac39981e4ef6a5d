#pragma once

#include <string>
#include <vector>

#include "base/names/option.hpp"
#include "dataset/options.hpp"

namespace thalweg::wqi {

struct WqiOptions : dataset::DatasetOptions {
  std::string index_name, period = "auto";
};

std::vector<Option> get_options(WqiOptions& options);

}  // namespace thalweg::wqi
