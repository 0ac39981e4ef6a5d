#include "io/agencies/dialect.hpp"

#include <algorithm>
#include <limits>

#include "water/keywords.hpp"

namespace thalweg::io {

bool is_repeatable(LongRole role) {
  using enum LongRole;
  constexpr LongRole roles[]{attribute,   method,     qualifier,  remark, limit,
                             lower_limit, limit_unit, limit_type, status, depth_unit,
                             sample_type, depth,      position,   comment};
  return std::ranges::contains(roles, role);
}

std::string CodeTable::make_key(std::string_view code) {
  constexpr std::string_view sign_replacements[][2] = {{"<", "lt"}, {"≤", "lt"}, {"＜", "lt"},
                                                       {">", "gt"}, {"≥", "gt"}, {"＞", "gt"}};
  std::string text(code);
  for (const auto& [sign, letters] : sign_replacements) {
    for (std::size_t index = 0; (index = text.find(sign, index)) != std::string::npos;)
      text.replace(index, sign.size(), letters);
  }
  return water::make_lookup_key(text);
}

void CodeTable::add(std::string_view code, const std::string& meaning) {
  if (code.starts_with('*') || code.ends_with('*')) {
    patterns_.push_back({make_key(code), meaning, code.starts_with('*'), code.ends_with('*')});
  } else {
    meanings_[make_key(code)] = meaning;
  }
}

std::optional<CodeTable::Match> CodeTable::find(const std::string& key) const {
  if (const auto entry = meanings_.find(key); entry != meanings_.end())
    return Match{entry->second, std::numeric_limits<std::size_t>::max()};
  std::optional<Match> best;
  for (const Pattern& pattern : patterns_) {
    const bool matches = !pattern.has_leading_wildcard   ? key.starts_with(pattern.key)
                         : pattern.has_trailing_wildcard ? key.contains(pattern.key)
                                                         : key.ends_with(pattern.key);
    if (matches && (!best || pattern.key.size() > best->length))
      best = Match{pattern.meaning, pattern.key.size()};
  }
  return best;
}

std::string_view Dialect::find_meaning(CodeList list, std::string_view code) const {
  constexpr std::size_t max_code_length = 200;
  const std::string key = CodeTable::make_key(code.substr(0, max_code_length));
  std::optional<CodeTable::Match> best;
  for (const Dialect* dialect = this; dialect != nullptr; dialect = dialect->parent) {
    const auto table = dialect->codes.find(list);
    if (table == dialect->codes.end()) continue;
    const std::optional<CodeTable::Match> match = table->second.find(key);
    if (match && (!best || match->length > best->length)) best = match;
  }
  return best ? best->meaning : std::string_view();
}

}  // namespace thalweg::io
