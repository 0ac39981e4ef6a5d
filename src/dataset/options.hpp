#pragma once

#include <string>
#include <vector>

#include "features/derived/options.hpp"
#include "features/temporal/options.hpp"
#include "io/options.hpp"

namespace thalweg::dataset {

// The options that determine a dataset's rows and columns. Every analysis shares them.
// An item of a list of columns may itself be a comma-separated list.
struct DatasetOptions {
  std::vector<std::string> data;
  std::string data_checksum;
  io::ReadOptions read;
  std::vector<std::string> target, where, station, turnaround, derive;
  features::IndexOptions index;
  features::HistoryOptions history;
  std::vector<std::string> validate, validate_where;

  // Applies `transform` to the path of each file that the dataset is read from, except standard
  // input.
  void transform_paths(const auto& transform) {
    for (std::vector<std::string>* paths : {&data, &validate, &history.join}) {
      for (std::string& path : *paths) path = path == "-" ? path : transform(path).string();
    }
    for (std::string* path : {&index.limits, &read.dialect}) {
      if (!path->empty()) *path = transform(*path).string();
    }
  }
};

}  // namespace thalweg::dataset
