#include "base/names/label.hpp"

#include <algorithm>
#include <ranges>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"

namespace thalweg {

std::string normalize_label(std::string_view label) {
  std::string folded = normalize_name(label), normalized;
  std::ranges::replace_if(folded, [](char byte) { return byte >= '\t' && byte <= '\r'; }, ' ');
  // "St.A" is "St. A", but "1.1" is not "1 1".
  for (std::size_t i = 1; i < folded.size(); ++i) {
    if (folded[i] == '.' && folded[i - 1] >= 'a' && folded[i - 1] <= 'z') folded[i] = ' ';
  }
  for (const auto token : std::views::split(folded, ' ')) {
    std::string_view word(token);
    // A word of punctuation alone is kept, so that "." does not match an empty cell.
    if (const std::size_t last = word.find_last_not_of(".,;"); last != std::string_view::npos)
      word = word.substr(0, last + 1);
    if (!word.empty()) normalized.append(normalized.empty() ? "" : " ").append(word);
  }
  return normalized;
}

LabelIndex::LabelIndex(std::span<const std::string> labels) {
  for (std::size_t index = 0; index < labels.size(); ++index) {
    by_case_fold_.try_emplace(normalize_name(labels[index]), index);
    by_normal_form_.try_emplace(normalize_label(labels[index]), index);
  }
}

std::optional<std::size_t> LabelIndex::find(std::string_view label) const {
  if (const auto entry = by_case_fold_.find(normalize_name(label)); entry != by_case_fold_.end())
    return entry->second;
  const auto entry = by_normal_form_.find(normalize_label(label));
  return entry == by_normal_form_.end() ? std::nullopt : std::optional(entry->second);
}

}  // namespace thalweg
