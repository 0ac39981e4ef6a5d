// The one rule for matching labels: station names, categories, groups and classes.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace thalweg {

// Two labels match if their normal forms are equal. The normal form ignores letter case, Unicode
// compatibility variants, repeated spaces, and a period, comma or semicolon that ends a word.
std::string normalize_label(std::string_view label);

// Looks labels up in a fixed list.
class LabelIndex {
 public:
  explicit LabelIndex(std::span<const std::string> labels);

  // Returns the index of the entry that matches `label`, or nullopt. If several entries match, one
  // that differs from `label` only in letter case is preferred.
  std::optional<std::size_t> find(std::string_view label) const;

 private:
  std::unordered_map<std::string, std::size_t> by_case_fold_, by_normal_form_;
};

}  // namespace thalweg
