#pragma once

#include <string>
#include <vector>

#include "base/names/option.hpp"

namespace thalweg::features {

struct HistoryOptions {
  std::vector<std::string> join, lags, windows, window_statistics, past_of, delay;
  std::string tolerance, horizon;
};

std::vector<Option> get_options(HistoryOptions& options);

}  // namespace thalweg::features
