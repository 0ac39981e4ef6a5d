// Factories for the options that most learners share.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "base/names/option.hpp"

namespace thalweg::ml {

inline Option make_tree_count_option(std::string_view name, int& count,
                                     std::vector<std::string_view> aliases = {}) {
  return {name,
          &count,
          "Number of trees, or of boosting rounds.",
          between(1, 100'000),
          {},
          std::move(aliases)};
}
inline Option make_learning_rate_option(Option::Field field) {
  return {"learning_rate",    field, "The share of each tree's step that is taken.",
          greater_than(0, 2), {},    {"eta"}};
}
inline Option make_fraction_option(std::string_view name, Option::Field field,
                                   std::string_view help,
                                   std::vector<std::string_view> aliases = {}) {
  return {name, field, help, greater_than(0, 1), {}, std::move(aliases)};
}
inline Option make_non_negative_option(std::string_view name, Option::Field field,
                                       std::string_view help,
                                       std::vector<std::string_view> aliases = {}) {
  return {name, field, help, between(0, 1e30), {}, std::move(aliases)};
}

}  // namespace thalweg::ml
