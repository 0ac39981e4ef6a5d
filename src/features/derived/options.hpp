#pragma once

#include <string>
#include <vector>

#include "base/names/option.hpp"

namespace thalweg::features {

// Options for water quality indices and derived columns.
struct IndexOptions {
  std::string limits;
  std::vector<std::string> use;
  std::string salinity = "auto", altitude = "auto";
  bool reweight = false;
};

inline std::vector<Option> get_options(IndexOptions& options) {
  return {
      {"limits", &options.limits,
       "For ccme: a table with the columns parameter, lower, upper and unit. Default: the data, if "
       "they have such columns."},
      {"use", &options.use,
       "The column for a parameter of an index or a derived column, where its name does not tell: "
       "BOD=DBO-S."},
      {"salinity", &options.salinity,
       "For oxygen saturation: a number or a column; auto: the salinity column, or else fresh "
       "water."},
      {"altitude", &options.altitude,
       "For oxygen saturation: metres or a column; auto: the altitude column, or else sea level."},
      {"reweight", &options.reweight,
       "Compute an index without the parameters that are missing, from the others."},
  };
}

}  // namespace thalweg::features
