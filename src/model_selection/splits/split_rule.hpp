#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace thalweg::model_selection {

// How rows are divided into training and test rows: "time:0.7", "group:river", "none".
struct SplitRule {
  enum class Kind { time, order, random, stratified, group, none };

  Kind kind = Kind::time;
  double train_fraction = 0.7;
  std::string group_column;  // Used by Kind::group.

  static SplitRule parse(std::string_view text);
  // Parses a list such as "random:0.8,0.7,time:0.7". A bare fraction adds another split of the
  // preceding kind.
  static std::vector<SplitRule> parse_list(std::string_view text);
  std::string to_string() const;
  bool is_randomized() const {
    return kind != Kind::time && kind != Kind::order && kind != Kind::none;
  }
};

}  // namespace thalweg::model_selection
